// Connects the agent to an editor on stdin and stdout. Nothing else may write to stdout.
import { Writable } from "node:stream";
import { agent, MessageTooLargeError, methods, ndJsonStream } from "@agentclientprotocol/sdk";
import type { Cli } from "../cli.ts";
import { LIMITS } from "../local.ts";
import { Agent, type AgentFlags } from "./agent.ts";
import { toRequestError } from "./errors.ts";

/** Room for the largest image in base64. A longer line ends the connection. */
const MAX_MESSAGE_BYTES = 2 * LIMITS.image_bytes;

/** Serves one editor until it closes stdin. Turns that are running go on. */
export async function serveAgent(cli: Cli, flags: AgentFlags): Promise<void> {
  const chiAgent = new Agent(cli, flags);
  const { initialize, session } = methods.agent;

  // The library would report any other error as "Internal error", which names no cause.
  const explain = <T>(work: Promise<T>): Promise<T> =>
    work.catch((error) => Promise.reject(toRequestError(cli, error)));

  const stream = ndJsonStream(Writable.toWeb(process.stdout), readStdin(), {
    maxMessageBytes: MAX_MESSAGE_BYTES,
  });

  // `session/close` is not offered: it must cancel the turn, which should outlive the editor.
  const connection = agent({ name: "chi" })
    .onRequest(initialize, ({ params }) => chiAgent.initialize(params))
    .onRequest(session.new, ({ params, client }) => explain(chiAgent.create(params, client)))
    .onRequest(session.load, ({ params, client }) => explain(chiAgent.load(params, client)))
    .onRequest(session.resume, ({ params, client }) => explain(chiAgent.resume(params, client)))
    .onRequest(session.list, ({ params }) => explain(chiAgent.list(params)))
    .onRequest(session.setConfigOption, ({ params }) => explain(chiAgent.setOption(params)))
    .onRequest(session.prompt, ({ params, signal }) => {
      // The signal tells of `$/cancel_request`, and also of the editor's going.
      signal.addEventListener("abort", () => {
        if (!connection.signal.aborted) void chiAgent.cancel(params);
      });
      return explain(chiAgent.prompt(params));
    })
    .onNotification(session.cancel, ({ params }) => chiAgent.cancel(params))
    .connect(stream);

  await connection.closed;
  chiAgent.close();

  const { reason } = connection.signal;
  if (reason instanceof MessageTooLargeError) throw reason;
}

/** `Readable.toWeb` does the same, but its type is not the DOM's stream that the library takes. */
function readStdin(): ReadableStream<Uint8Array> {
  const chunks = process.stdin[Symbol.asyncIterator]();

  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}
