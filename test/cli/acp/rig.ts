import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { expect, onTestFinished } from "vitest";
import { eventually, Home, type Served } from "../../support/chi.ts";
import { addRemote } from "../session-rig.ts";
import { findViolations } from "./schema.ts";

export const ASK_BEFORE_TOUCH = {
  guardrails: { rules: [{ id: "mine", command: "touch", verdict: "ask" }] },
};

/** A second machine, with no model, for which `server` is the remote `box`. */
export function laptopOf(server: Pick<Served, "url" | "token">): Home {
  const laptop = new Home();
  onTestFinished(() => laptop.close());
  addRemote(laptop, server);
  return laptop;
}

/** Reads the `session/update`s among some messages. */
export function viewOf(getMessages: () => object[]) {
  const updates = (type?: string) =>
    getMessages()
      .filter(({ method }) => method === "session/update")
      .map(({ params }) => params.update)
      .filter((update) => !type || update.sessionUpdate === type);

  const text = (type = "agent_message_chunk") =>
    updates(type)
      .map(({ content }) => content.text ?? "")
      .join("");

  /** Each tool call as an editor would have it, with its updates merged in. */
  const toolCalls = () => {
    const byId = new Map();
    for (const update of updates()) {
      if (update.sessionUpdate === "tool_call") byId.set(update.toolCallId, { ...update });
      if (update.sessionUpdate === "tool_call_update") {
        Object.assign(byId.get(update.toolCallId), update);
      }
    }
    return [...byId.values()];
  };

  return { updates, text, toolCalls };
}

export const choose = (optionId: string) => ({ outcome: { outcome: "selected", optionId } });

/**
 * Starts `chi acp FLAGS` under the official client. When the test ends, every line that chi wrote
 * to stdout must be a message that is valid against the protocol's schema.
 */
export async function startEditor(home: Home, flags: string[] = [], options = {}) {
  const { capabilities = {}, env = {}, cwd = home.dir } = options;
  const { child, done } = home.start(["acp", ...flags], { input: null, env, cwd: home.root });

  const messages = [];
  const notJson = [];
  const record = (from: string) => {
    let rest = "";
    return (text: string) => {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines) {
        try {
          messages.push({ ...JSON.parse(line), from });
        } catch {
          notJson.push(line);
        }
      }
    };
  };
  onTestFinished(() => {
    expect([...notJson, ...findViolations(messages, ({ from }) => from === "chi")]).toEqual([]);
  });

  const recordSent = record("editor");
  const toChi = new WritableStream({
    write(bytes) {
      recordSent(Buffer.from(bytes).toString());
      child.stdin.write(bytes);
    },
  });
  const fromChi = new ReadableStream({
    start(controller) {
      child.stdout.on("data", record("chi"));
      child.stdout.on("data", (text) => controller.enqueue(Buffer.from(text)));
      child.stdout.on("end", () => controller.close());
    },
  });

  const asked = [];
  const waitForPerson = ({ method, params, signal }) =>
    new Promise((respond, fail) => asked.push({ method, ...params, signal, respond, fail }));

  const { agent } = client({ name: "test" })
    .onRequest("session/request_permission", waitForPerson)
    .onRequest("elicitation/create", waitForPerson)
    .connect(ndJsonStream(toChi, fromChi));
  const request = (method: string, params = {}, more?) => agent.request(method, params, more);

  const view = viewOf(() => messages);
  const editor = {
    ...view,
    messages,
    child,
    done,
    request,
    sessionId: "",
    info: await request("initialize", { protocolVersion: 1, clientCapabilities: capabilities }),

    async create(params = {}) {
      const created = await request("session/new", { cwd, mcpServers: [], ...params });
      editor.sessionId = created.sessionId;
      return created;
    },
    load(sessionId: string, params = {}, method = "session/load") {
      editor.sessionId = sessionId;
      return request(method, { sessionId, cwd, mcpServers: [], ...params });
    },
    /** Resolves with the stop reason. A string is a text block. */
    async prompt(...blocks) {
      const prompt = blocks.map((text) =>
        typeof text === "string" ? { type: "text", text } : text,
      );
      return (await request("session/prompt", { sessionId: editor.sessionId, prompt })).stopReason;
    },
    cancel: () => agent.notify("session/cancel", { sessionId: editor.sessionId }),
    /** The next request for a permission or a form, with its `respond`. */
    nextQuestion: () => eventually(() => asked.shift(), "a question"),
    shows: (text: string) => eventually(() => view.text().includes(text), text),
    quit() {
      child.stdin.end();
      return done;
    },
  };
  return editor;
}

/** As `startEditor`, with a new session open. */
export async function openEditor(...args: Parameters<typeof startEditor>) {
  const editor = await startEditor(...args);
  await editor.create();
  return editor;
}
