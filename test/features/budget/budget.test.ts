import { expect } from "vitest";
import { eventually, killAndWait } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";

const SPENT = { status: "limit", error: { code: "budget", retryable: false } };
const usage = { prompt_tokens: 900, completion_tokens: 100 };

/** A model that never finishes, at 1,000 tokens a step. */
function workForever(model) {
  model.respond(() => ({ ...calls("glob", { pattern: `*.${model.requests.length}` }), usage }));
}

function setPrice(home, model) {
  const models = { mock: { price: { input: 1000, output: 1000 } } };
  home.configure({ hosts: { box: { url: model.url, api: "openai", models } } });
}

test("steps, tokens and cost each end a turn, and the next turn starts afresh", async ({
  api,
  home,
  model,
}) => {
  setPrice(home, model);
  workForever(model);

  for (const budget of [{ steps: 3 }, { tokens: 2500 }, { cost: 2.5 }]) {
    const id = await api.create({ budget });
    for (const prompt of ["Go", "Go on"]) {
      expect(await api.ask(id, prompt)).toMatchObject({ ...SPENT, usage: { output_tokens: 300 } });
    }
  }
  expect(JSON.stringify(model.requests.at(-1))).toContain("used up its budget (cost: 2.5)");
});

test("an answer in the last step counts", async ({ api }) => {
  expect((await api.ask(await api.create(), "Go", { budget: { steps: 1 } })).text).toBe("pong");
});

test("time runs out in a request, in a command and at a question", async ({ api, model }) => {
  const replies = {
    request: { hang: true },
    command: calls("execute", { command: "sleep 600" }),
    question: calls("ask_user_question", { question: "Which?", options: ["a", "b"] }),
  };
  model.respond(({ messages }) => replies[messages.at(-1).content]);

  const endings = Object.keys(replies).map(async (prompt) => {
    const id = await api.create({ prompt, budget: { seconds: 5 } });
    return (await api.events(id)).until("turn.ended");
  });
  expect(await Promise.all(endings)).toMatchObject([SPENT, SPENT, SPENT]);
});

test("what was spent survives a killed worker", async ({ api, model }) => {
  workForever(model);
  model.queue(calls("glob", { pattern: "a" }), calls("glob", { pattern: "b" }), { hang: true });
  const id = await api.create();
  const { turn_id } = await api.send(id, "Go", { budget: { steps: 3 } });
  await eventually(() => model.requests.length === 3);
  await killAndWait((await api.session(id)).worker.pid);

  expect(await api.wait(id, turn_id)).toMatchObject(SPENT);
  expect(model.requests).toHaveLength(4);
});

test("a delegate draws on its parent's budget", async ({ api, model }) => {
  workForever(model);
  model.queue(calls("delegate", { task: "A job" }));
  const id = await api.create();

  expect(await api.ask(id, "Go", { budget: { steps: 4 } })).toMatchObject(SPENT);
  expect(model.requests).toHaveLength(4);
});

test("a spent budget ends a delegate in mid-command, whose report starts no turn", async ({
  api,
  home,
  model,
}) => {
  model.respond(async ({ messages }) => {
    const last = messages.at(-1).content;
    if (last === "Go") return calls("delegate", { task: "A job", wait: false });
    if (last === "A job") return calls("execute", { command: "touch started; sleep 600" });

    await eventually(() => home.has("started"));
    return calls("glob", { pattern: "*" });
  });
  const id = await api.create();
  const events = await api.events(id);

  expect(await api.ask(id, "Go", { budget: { steps: 3 } })).toMatchObject(SPENT);
  const { delegation } = await events.until("delegate.reported");
  expect(await api.wait(delegation.session_id, delegation.turn_id)).toMatchObject(SPENT);
  expect(await api.log(id, "turn.started")).toHaveLength(1);
});

test("a send, a fork and a chain can only tighten a budget", async ({ api, home, model }) => {
  home.configure({ session: { budget: { steps: 1, seconds: 600 } } });
  workForever(model);
  const id = await api.create({ budget: { steps: 2 }, on_ask: "deny" });
  const confined = { budget: { steps: 2, seconds: 600 }, on_ask: "deny" };

  expect(await api.ask(id, "Go", { budget: { steps: 9 } })).toMatchObject({
    usage: { output_tokens: 200 },
    warnings: [expect.stringContaining("capped at 2")],
  });
  expect(await api.ok("POST", `/v1/sessions/${id}/fork`, {})).toMatchObject(confined);

  for (const looser of [{ budget: { steps: 3 } }, { on_ask: "wait" }]) {
    const refused = await api.call("POST", "/v1/sessions", { continues: id, ...looser });
    expect(refused.body.detail).toContain("cannot loosen");
  }
  const { session } = await api.ok("POST", "/v1/sessions", {
    continues: id,
    budget: { tokens: 5 },
  });
  expect(session).toMatchObject({ on_ask: "deny", budget: { ...confined.budget, tokens: 5 } });
});

test("no model without a price runs under a cost budget", async ({ api, home, model }) => {
  setPrice(home, model);
  model.queue(calls("delegate", { task: "A job", model: "box:free" }), "Done.");
  const id = await api.create();

  await api.ask(id, "Go", { budget: { cost: 100 } });
  expect(model.requests.map((request) => request.model)).toEqual(["mock", "mock"]);
  expect(model.requests[1].messages.at(-1).content).toContain("box:free has none");
});
