import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { asksForSummary, textOf } from "../context/small-host.ts";

const first = [
  { step: "Find the bug", status: "completed" },
  { step: "Mend the parser", status: "in_progress" },
];
const second = [{ step: "Release", status: "pending" }];
const planOf = async (api, id) => (await api.ok("GET", `/v1/sessions/${id}`)).plan;

test("the plan is on the session, and follows a fork, a rollback and a redo", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  model.queue(calls("update_plan", { plan: first }), "ok");
  await api.ask(id, "one");
  expect(await planOf(api, id)).toEqual(first);
  expect((await home.run(["sessions", "show", id])).stdout).toContain(
    "[x] Find the bug\n[>] Mend the parser",
  );

  model.queue(calls("update_plan", { plan: second }), "ok");
  await api.ask(id, "two");
  await api.command(id, "/rollback");
  expect(await planOf(api, id)).toEqual(first);
  await api.command(id, "/redo");
  expect(await planOf(api, id)).toEqual(second);

  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  expect(await planOf(api, fork.id ?? fork.session.id)).toEqual(second);

  model.queue(calls("update_plan", { plan: [] }), "ok");
  await api.ask(id, "three");
  expect(await planOf(api, id)).toBeUndefined();
});

test("a bad plan is refused, and the last one stays", async ({ api, model }) => {
  const id = await api.create();
  const bad = [{ step: "Wait", status: "someday" }];
  model.queue(calls("update_plan", { plan: first }), calls("update_plan", { plan: bad }), "ok");
  await api.ask(id, "go");

  expect(model.requests.at(-1).messages.at(-1).content).toMatch(/plan.0.status.*pending/);
  expect(await planOf(api, id)).toEqual(first);
});

test("the plan outlasts two compactions with poor summaries, once", async ({ api, model }) => {
  const id = await api.create();
  model.respond((request) => (asksForSummary(request) ? "Things happened." : "ok"));
  model.queue(calls("update_plan", { plan: first }));

  for (let round = 0; round < 2; round++) {
    for (let turn = 0; turn < 3; turn++) await api.ask(id, "More words. ".repeat(100));
    await api.command(id, "/compact");
  }
  await api.ask(id, "go on");

  const text = textOf(model.requests.at(-1));
  expect(text.match(/Mend the parser/g)).toHaveLength(1);
  expect(text).toContain("2. [in_progress] Mend the parser");
});
