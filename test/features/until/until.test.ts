import { expect } from "vitest";
import { eventually, killAndWait } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { commitAll, git } from "../../support/folders.ts";
import { assertValidOpenAi } from "../../support/wire-checks.ts";

const CHECK = "test -f done || { echo done is missing; exit 3; }";
const fix = calls("write", { path: "done", content: "" });
const lastMessage = (request) => request.messages.at(-1).content;

test("the model is given the check's failure until it passes, in the first turn only", async ({
  api,
  model,
}) => {
  model.queue("Done, I think.", fix, "Done now.");
  const id = await api.create({ until: CHECK });
  await api.command(id, "/title A command is no first turn");

  expect(await api.ask(id, "Do it")).toMatchObject({
    status: "answered",
    text: "Done now.",
    check: { passed: true, rounds: 2, output: "" },
  });
  expect(lastMessage(model.requests[1])).toMatch(/round 1 of 5.*done is missing\n\[Exit code 3/s);
  expect(await api.ask(id, "Thanks")).not.toHaveProperty("check");
  model.requests.forEach(assertValidOpenAi);
});

test("a check that never passes ends the turn as limit, and the command exits 1", async ({
  home,
  model,
}) => {
  const send = ["send", "--new", "--wait", "-m", "Do it", "--until", CHECK, "--until-rounds", "2"];
  const failed = await home.run(send);
  expect([failed.code, failed.stdout, model.requests.length]).toEqual([1, "", 2]);
  expect(failed.stderr).toMatch(/failed in round 2.\ndone is missing.*did not pass in 2 rounds/s);

  const id = failed.stderr.split("\n")[0];
  const again = ["send", id, "--wait", "-m", "Again", "--until", CHECK, "--until-rounds", "1"];
  expect(JSON.parse((await home.run([...again, "--format", "json"])).stdout)).toMatchObject({
    status: "limit",
    error: { code: "check_failed", retryable: false },
    check: { passed: false, rounds: 1 },
  });

  model.queue(fix, "Fixed.");
  expect(await home.run(again)).toMatchObject({
    code: 0,
    stdout: "Fixed.\n",
    stderr: expect.stringContaining("The check passed in round 1."),
  });
});

test("the guardrails judge a check, and a person may allow it after a sleep", async ({
  api,
  home,
  model,
}) => {
  const rule = { id: "careful", tool: "shell", command: "touch", verdict: "ask", reason: "Hm." };
  home.configure({ guardrails: { rules: [rule] } });

  const denied = await api.ask(await api.create({ on_ask: "deny" }), "Go", { until: "touch ran" });
  expect(denied).toMatchObject({
    error: { code: "check_failed" },
    check: { passed: false, rounds: 1, output: expect.stringContaining("was not run") },
    denied: [{ command: "touch ran", rule: "careful" }],
  });
  expect(home.has("ran")).toBe(false);

  const id = await api.create();
  const { question } = await api.ask(id, "Go", { until: "touch ran" });
  await killAndWait((await api.session(id)).worker?.pid ?? Number.NaN);
  const outcome = await api.answer(id, question, { options: ["Allow once"] });
  expect([outcome.text, outcome.check.passed, home.has("ran")]).toEqual(["pong", true, true]);
  expect(model.requests).toHaveLength(2);
});

test("a killed worker's check runs again, and the model is not asked again", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  const until = "test -f started || { touch started; sleep 600; }";
  const { turn_id } = await api.send(id, "Go", { until });
  await eventually(() => home.has("started"));
  await killAndWait((await api.session(id)).worker.pid);

  expect(await api.wait(id, turn_id)).toMatchObject({
    text: "pong",
    check: { passed: true, rounds: 1 },
  });
  expect(model.requests).toHaveLength(1);
});

test("a steer during the check is answered, and a queued turn keeps its own check", async ({
  api,
  home,
  model,
}) => {
  model.queue("First.", "Steered.", '{"n": 1}');
  const id = await api.create();
  const until = "touch started; until test -f go; do sleep 0.05; done";
  const first = await api.send(id, "Go", { until });
  await eventually(() => home.has("started"));

  await api.send(id, "Also this");
  const queued = await api.send(id, "Next", {
    until: "echo ok",
    output_schema: { type: "object" },
  });
  home.write("go", "");

  expect(await api.wait(id, first.turn_id)).toMatchObject({
    text: "Steered.",
    check: { rounds: 2 },
  });
  expect([queued.delivery, await api.wait(id, queued.turn_id)]).toMatchObject([
    "queued",
    { output: { n: 1 }, check: { output: "ok\n" } },
  ]);
});

test("the config gives the defaults, and a check that hangs is killed", async ({ api, home }) => {
  home.configure({ session: { until: "sleep 600", until_rounds: 1, until_timeout: 0.1 } });

  expect((await api.ask(await api.create(), "Go")).check).toEqual({
    passed: false,
    rounds: 1,
    output: "[Killed after 0.1 s.]",
  });
});

test("a check or a budget that could not apply is refused", async ({ api, home }) => {
  const id = await api.create();
  const bad = [
    { until: " " },
    { until: "a\0b" },
    { until_rounds: 2 },
    { until: "true", until_rounds: 0 },
    { budget: { steps: 0 } },
    { budget: { step: 1 } },
    { budget: { cost: 1 } },
  ];

  for (const fields of bad) {
    const sent = await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "Go", ...fields });
    const created = await api.call("POST", "/v1/sessions", { dir: home.dir, ...fields });
    expect([fields, sent.status, created.status]).toEqual([fields, 400, 400]);
  }

  const command = { prompt: "/stats", commands: true, until: "true" };
  expect((await api.call("POST", `/v1/sessions/${id}/turns`, command)).status).toBe(400);
  expect((await api.get("/v1/sessions")).items).toHaveLength(1);
});

test("a check's output has chi's secrets masked, and what it changes is the turn's", async ({
  api,
  home,
  server,
}) => {
  home.write("token.txt", server.token);
  git(home.dir, "init", "-q");
  commitAll(home.dir);
  const id = await api.create();

  const { check } = await api.ask(id, "Go", { until: "touch made; echo is $(cat token.txt)" });
  expect(check.output).toMatch(/^is \S/);
  expect(home.read(home.logPath(id))).not.toContain(server.token);

  await api.command(id, "/rollback");
  expect(home.has("made")).toBe(false);
});
