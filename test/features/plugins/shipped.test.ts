import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { calls, held, test } from "../../support/fixtures.ts";
import { assertValidOpenAi, extendsRequest } from "../../support/wire-checks.ts";
import { lastText, notices } from "./rig.ts";

const step = calls("glob", { pattern: "*" });

test("the shipped plugins import nothing but the public types", () => {
  const sources = readdirSync("api/features/plugins/shipped").map((name) =>
    readFileSync(`api/features/plugins/shipped/${name}`, "utf8"),
  );
  const imports = sources.flatMap((source) => source.match(/^.*\bimport\b.*$/gm));
  expect(imports).toEqual(
    sources.map(() => expect.stringMatching(/^import type \{.*\} from "\.\.\/plugin\.ts";$/)),
  );
});

test("/btw answers during a tool call, holds a restart, and leaves the conversation alone", async ({
  api,
  home,
  model,
}) => {
  home.configure({ plugins: { btw: true } });
  const side = held("It is waiting.");
  model.queue(
    calls("execute", { command: "until [ -e go ]; do sleep 0.02; done" }),
    side,
    "Finished.",
  );
  const id = await api.create();
  const { turn_id } = await api.send(id, "work");
  await (await api.events(id)).until("tool.started");
  const asked = model.nextRequest();
  const aside = await api.send(id, "/btw what now?", { commands: true });
  assertValidOpenAi(await asked);
  expect(extendsRequest(model.requests[0], model.requests[1])).toBe(true);
  expect((await api.call("POST", `/v1/sessions/${id}/restart`, {})).body).toMatchObject({
    reason: "command_running",
  });
  side.finish();
  expect(await api.wait(id, aside.turn_id)).toMatchObject({
    status: "command",
    text: "It is waiting.",
  });

  home.write("go", "");
  expect(await api.wait(id, turn_id)).toMatchObject({ text: "Finished." });
  expect(JSON.stringify(model.requests[2])).not.toMatch(/what now|It is waiting/);
  const [[{ reason, usage: asideUsage }], { usage: turn }] = [
    await api.log(id, "usage.added"),
    await api.wait(id, turn_id),
  ];
  expect([reason, asideUsage.output_tokens > 0]).toEqual(["plugin", true]);
  expect((await api.session(id)).usage.output_tokens).toBe(
    turn.output_tokens + asideUsage.output_tokens,
  );
});

test("a long turn shows a check-in card whose actions nudge and stop it", async ({
  api,
  home,
  model,
}) => {
  home.configure({ plugins: { check_in: { every: "2" } } });
  const third = held("working");
  model.queue(step, step, third, { hang: true });
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "work");
  const { card } = await events.until("card");
  await events.until("message.delta");
  expect(card).toMatchObject({
    title: "Still working after 2 steps",
    body: "The latest tool calls: glob, glob.",
  });

  await api.command(id, card.actions[0].command);
  const nudged = model.nextRequest();
  third.finish();
  expect(lastText(await nudged)).toContain("check in");
  await api.command(id, card.actions[1].command);
  expect(await api.wait(id, turn_id)).toMatchObject({
    status: "canceled",
    detail: "The turn was stopped at a check-in.",
  });
  await events.until((event) => event.card?.id === card.id && event.card.title === "");
});

test("the cost cap asks before spending more, and a parent held to hard cannot allow it", async ({
  api,
  home,
  model,
}) => {
  home.configure({ plugins: { "cost-cap": { cost: 1 } } });
  model.respond(() => ({ ...step, usage: { cost: 0.6 } }));
  const id = await api.create({ parent_answers: "hard" });
  const { question } = await api.ask(id, "work");
  expect(question.text).toBe("This session has reached its cost cap: 1.2 of 1. Allow another 1?");
  expect(model.requests).toHaveLength(2);
  expect((await api.with({ "chi-actor": "parent" }).session(id)).question.allowed_options).toEqual([
    "Stop",
  ]);

  const next = await api.answer(id, question, { options: ["Go on"] });
  expect(next.question.text).toContain("2.4 of 2.2");
  expect(await api.answer(id, next.question, { options: ["Stop"] })).toMatchObject({
    status: "canceled",
  });
  expect(model.requests).toHaveLength(4);
});

test("the cost cap says when it cannot see a cost, and can count tokens instead", async ({
  api,
  home,
  model,
}) => {
  home.configure({ plugins: { "cost-cap": { cost: 1, tokens: "250" } } });
  model.respond(() => ({ ...step, usage: { input_tokens: 90, output_tokens: 10 } }));
  const id = await api.create();
  expect((await api.ask(id, "work")).question.text).toContain("tokens cap: 300 of 250");
  expect(await notices(api, id)).toEqual([
    expect.stringContaining("cannot see what box:mock costs"),
  ]);
});
