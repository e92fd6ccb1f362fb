import { createParser } from "eventsource-parser";
import { isObject, parseJson } from "../../base/json.ts";
import { type FaultDetails, HostFault } from "../host-fault.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { Draft, Prepared, ReplyReader } from "../protocols/types.ts";
import type { Network } from "./network.ts";

const MAX_STREAM_BYTES = 128 << 20;
const MAX_ERROR_BYTES = 64 << 10;
/** How long a host may keep a finished reply's connection open, or take to send its usage. */
const LINGER_MS = 2000;

/** Sends one request and reads its reply. Throws a HostFault for anything but a whole reply. */
export async function exchange(
  network: Network,
  host: Endpoint,
  sent: Prepared,
  reader: ReplyReader,
  control: AbortController,
): Promise<Draft> {
  let refusal: FaultDetails | undefined;
  let streamed: boolean | undefined;
  let whole = "";
  let bytes = 0;
  let done = false;
  let linger: NodeJS.Timeout | undefined;

  const take = (data: string, failed = false): void => {
    done ||= data.trim() === "[DONE]";
    if (done || !data.trim()) return;
    const frame = parseJson(data);
    if (failed) throw new HostFault({ body: data });
    // Skipping it could lose a piece of the answer.
    if (!isObject(frame)) throw new HostFault({ code: "CUT", body: "a part of it was not JSON" });
    if (frame.error || frame.object === "error") throw new HostFault({ body: data });
    reader.read(frame);
  };
  const parser = createParser({
    onEvent: ({ event, data }) => (event === "ping" ? undefined : take(data, event === "error")),
    // Older llama.cpp sends a failure on a line of its own kind.
    onError: ({ field, value = "" }) => (field === "error" ? take(value, true) : undefined),
  });
  const decoder = new TextDecoder();
  // Timers run before sockets are read, so a process that was held up must first read what has arrived meanwhile.
  const hangUp = (): void => void setImmediate(() => control.abort(new HostFault({ code: "CUT" })));

  try {
    await network.send(host, sent.url, sent.body, control.signal, {
      start(status, { "retry-after": retryAfter, location }) {
        if (status >= 300)
          refusal = { status, retryAfter: retryAfter?.toString(), location: location?.toString() };
      },
      data(chunk) {
        bytes += chunk.length;
        if (bytes > MAX_STREAM_BYTES) throw new HostFault({ code: "TOO_LONG" });
        const text = decoder.decode(chunk, { stream: true });
        // Content types are often wrong, so the first character says whether this is a stream.
        if (streamed === undefined && text.trim()) streamed = !refusal && !/^\s*[{[<]/.test(text);
        if (streamed) parser.feed(text);
        else whole += text;
        if (refusal && bytes > MAX_ERROR_BYTES) throw new HostFault({ ...refusal, body: whole });
        if (done || reader.finished) linger ??= setTimeout(hangUp, LINGER_MS);
      },
    });
  } catch (error) {
    if (!(error instanceof HostFault) || error.details.code === undefined) throw error;
    // A connection that fails after the last word has lost nothing but the usage.
    if (!refusal && !done && !reader.finished) throw error;
    streamed = undefined;
  } finally {
    clearTimeout(linger);
  }

  if (refusal) throw new HostFault({ ...refusal, body: whole });
  if (streamed) parser.feed("\n\n");
  if (streamed === false && isObject(parseJson(whole))) take(whole);
  if (done || reader.finished) return reader.draft();
  throw new HostFault(streamed === false ? { code: "NOT_A_REPLY", body: whole } : { code: "CUT" });
}
