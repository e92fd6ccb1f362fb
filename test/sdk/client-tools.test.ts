import { Chi } from "chi-sdk";
import { expect } from "vitest";
import { results } from "../service/confined/rig.ts";
import { calls, test } from "../support/fixtures.ts";

const connect = (server) => new Chi({ baseUrl: server.url, token: server.token });
const tool = (run) => ({ description: "A tool.", run });

test.for([undefined, () => {}])(
  "whatever a tool returns or throws becomes its result (onEvent: %o)",
  async (onEvent, { api, home, model, server }) => {
    const tools = {
      text: tool(() => "plain"),
      json: tool(async (args) => args),
      nothing: tool(() => {}),
      throws: tool(() => Promise.reject(new Error("No such order"))),
      bigint: tool(() => 1n),
      huge: tool(() => "x".repeat(5 * 2 ** 20)),
      vast: tool(() => "x".repeat(9 * 2 ** 20)),
    };
    const tool_calls = Object.keys(tools).map((name) => ({ name, arguments: { n: 1 } }));
    model.queue({ tool_calls }, "Done.");

    const outcome = await connect(server).ask({ dir: home.dir }, "Go", { tools, onEvent });

    const tooLarge = ["error", "Error: The tool ran, but its result is too large to send."];
    const seen = await results(api, outcome.session_id);
    expect(outcome.text).toBe("Done.");
    expect(seen.map(({ tool_status, text }) => [tool_status, text])).toEqual([
      ["ok", "plain"],
      ["ok", '{"n":1}'],
      ["ok", "(no output)"],
      ["error", "Error: No such order"],
      ["error", expect.stringContaining("BigInt")],
      tooLarge,
      tooLarge,
    ]);
  },
);

test("a session's id takes the tools that it was created with, and no others", async ({
  home,
  model,
  server,
}) => {
  const chi = connect(server);
  const tools = { ping: tool(() => "pong") };
  const { session_id } = await chi.ask({ dir: home.dir }, "Hello", { tools });

  model.queue(calls("ping"), "Done.");
  expect((await chi.ask(session_id, "Go", { tools })).text).toBe("Done.");

  const asking = chi.ask(session_id, "Go", { tools: { ...tools, other: tool(() => "") } });
  await expect(asking).rejects.toMatchObject({ message: expect.stringContaining("tool other") });
  expect(model.requests).toHaveLength(3);
});

test("other questions go to onQuestion, and a call with no tool here is the outcome", async ({
  home,
  model,
  server,
}) => {
  const session = { dir: home.dir, client_tools: [{ name: "toString", description: "Theirs." }] };
  const ask = calls("ask_user_question", { question: "Which?", options: ["A", "B"] });
  model.queue(calls("ping"), ask, calls("toString"));

  const outcome = await connect(server).ask(session, "Go", {
    tools: { ping: tool(() => "pong") },
    onQuestion: (question) => question.allowed_options[0],
  });

  expect(outcome.question.call.name).toBe("toString");
});

test("an abort leaves the call open, and a repeat gets it under the same id", async ({
  home,
  model,
  server,
}) => {
  const stop = new AbortController();
  const ids = [];
  function run(_args, { id, signal }) {
    if (ids.push(id) === 1) stop.abort(new Error("Leaving"));
    signal?.throwIfAborted();
    return "pong";
  }
  const ask = (signal) =>
    connect(server).ask(
      { dir: home.dir },
      { prompt: "Go" },
      { tools: { ping: tool(run) }, idempotencyKey: "job-1", signal },
    );
  model.queue(calls("ping"), "Done.");

  await expect(ask(stop.signal)).rejects.toThrow("Leaving");

  expect((await ask()).text).toBe("Done.");
  expect(ids).toEqual([ids[0], ids[0]]);
  expect(model.requests[1].messages.at(-1).content).toBe("pong");
});
