import { join } from "node:path";
import { expect } from "vitest";
import { Client } from "../support/client.ts";
import { calls, test } from "../support/fixtures.ts";

const push = calls("execute", { command: "git push" });
const which = calls("ask_user_question", { question: "Which?", options: ["a", "b"] });
const lastMessage = (request) => request.messages.at(-1).content;

test("with on_ask deny, nothing waits, the model is told, and the outcome lists it", async ({
  api,
  model,
}) => {
  model.queue(push, which, calls("delegate", { task: "A job" }), push, "Child done.", "Done.");
  const id = await api.create({ on_ask: "deny" });

  const outcome = await api.ask(id, "Go");
  const [{ delegation }] = await api.log(id, "delegate.started");
  expect(outcome).toMatchObject({
    text: "Done.",
    denied: [
      { kind: "approval", tool: "execute", command: "git push" },
      { kind: "question", text: "Which?" },
      { kind: "approval", command: "git push", session_id: delegation.session_id },
    ],
  });
  for (const index of [1, 2, 4]) expect(lastMessage(model.requests[index])).toContain("Nobody is");

  expect(await api.log(id, "question.asked")).toEqual([]);
  expect(await api.ask(id, "Thanks")).not.toHaveProperty("denied");
});

test("a plugin's question and the step limit do not wait either", async ({ home, model }) => {
  const plugin = `export default (chi) => chi.on("before_turn", async (_, context) => {
    await context.ask({ text: "Ready?", options: ["Yes", "No"] });
  });`;
  home.write(join(home.configDir, "plugins/asks.mjs"), plugin);
  home.configure({ turn: { max_iterations: 1 }, session: { on_ask: "deny" } });
  model.queue(push);

  const { code, stderr } = await home.run(["send", "--new", "--wait", "-m", "Go"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/Denied: Ready\?.*Denied: git push \(rule .*Go on\?.*step limit/s);
});

test("a chain that denies refuses the questions of the delegates that it takes over", async ({
  api,
  model,
}) => {
  const chained = deferred();
  model.respond(({ messages }) => {
    const last = messages.at(-1).content;
    if (last === "Go") return calls("delegate", { task: "A job", wait: false });
    return last === "A job" ? chained.promise.then(() => push) : "Done.";
  });
  const first = await api.create();
  await api.ask(first, "Go");

  const { session } = await api.ok("POST", "/v1/sessions", { continues: first, on_ask: "deny" });
  chained.resolve();

  const ending = await (await api.events(session.id)).until("turn.ended");
  expect(ending.denied).toMatchObject([{ command: "git push" }]);
  expect(await api.log(session.id, "question.asked")).toEqual([]);
});

function deferred() {
  let resolve;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

test("a program can tell one failure from another", async ({ api, home, model }) => {
  home.configure({ retry: { max: 0 } });
  const failures = [
    [{ status: 401 }, { code: "auth", retryable: false, host: "box" }],
    [{ status: 429 }, { code: "rate_limited", retryable: true, host: "box" }],
    [{ status: 503 }, { code: "host_down", retryable: true, host: "box" }],
    [{ text: "" }, { code: "no_answer", retryable: true }],
  ];

  for (const [reply, error] of failures) {
    model.respond(() => reply);
    const id = await api.create();
    const outcome = await api.ask(id, "Go");

    expect(outcome.error).toEqual(error);
    expect((await api.get(`/v1/sessions/${id}/turns/${outcome.turn_id}`)).error).toEqual(error);
  }
});

test("the model is told why its last turn ended, who ended it, and what still runs", async ({
  api,
  home,
  model,
  server,
}) => {
  const id = await api.create();
  const refusal = { status: 400, body: { error: { message: "No such parameter" } } };
  model.queue(calls("task_create", { command: "sleep 600" }), refusal);
  await api.ask(id, "Go");

  model.queue({ hang: true });
  const asked = model.nextRequest();
  const { turn_id } = await api.send(id, "Again");
  expect(JSON.stringify(await asked)).toMatch(/failed.*No such parameter.*running: k_.*sleep 600/);

  const token = (await home.run(["token", "create", "ci", "--scope", "send"])).stdout.trim();
  const script = new Client(server.url, token, home.dir);
  const canceled = await script.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  expect(canceled.error).toEqual({ code: "canceled", retryable: false });

  await api.ask(id, "Once more");
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/token \W+ci\W+ cancelled the last turn/);
});
