import { expect } from "vitest";
import {
  ASK_DEPLOY,
  ending,
  killWorker,
  lastText,
  messages,
  play,
  reports,
  until,
} from "../../support/background.ts";
import { eventually, isAlive } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";

const taskId = (request) => /Task (k_\w+)/.exec(lastText(request))[1];
const tasksOf = async (api, id) => (await api.get(`/v1/sessions/${id}/tasks`)).items;
const pidOf = (home) => eventually(() => home.has("pid") && Number(home.read("pid")));
const SERVER = "echo $$ > pid; echo serving; sleep 300";

test("a task holds up a restart, and its finish wakes the session at the tail", async ({
  api,
  home,
  model,
}) => {
  const command = `echo "$WHO"; ${until("go")}; exit 3`;
  play(model, {
    build: [calls("task_create", { command, env: '{"WHO":"it\'s $me"}' }), "started"],
  });
  const id = await api.create();
  await api.ask(id, "build");
  expect((await api.call("POST", `/v1/sessions/${id}/restart`)).body.reason).toBe(
    "background_tasks",
  );

  home.write("go", "");
  expect((await ending(api, id, 2)).text).toMatch(
    /A report from task k_.*exited with code 3.*it's \$me/s,
  );
  const [before, after] = model.requests.slice(-2);
  expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages);
  const [task] = await tasksOf(api, id);
  expect(await api.get(`/v1/sessions/${id}/tasks/${task.id}`)).toMatchObject({
    status: "exited",
    exit_code: 3,
  });
  expect(String(await api.get(`/v1/sessions/${id}/tasks/${task.id}/output?offset=5`))).toBe(
    "$me\n",
  );
  expect((await api.call("GET", `/v1/sessions/${id}/tasks/k_none`)).status).toBe(404);
});

test("a slow execute becomes a task, and an ending that was waited for is not reported", async ({
  api,
  home,
  model,
}) => {
  home.configure({ execute: { timeout_sec: 0.1 } });
  const wait = (request) => calls("task_wait", { task_id: taskId(request) });
  play(model, { go: [calls("execute", { command: `${until("go")}; echo built` }), wait] });
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "go");
  await events.until((event) => event.call?.name === "task_wait");
  home.write("go", "");

  expect((await api.wait(id, turn_id)).text).toMatch(/exited with code 0.*built$/s);
  expect(await tasksOf(api, id)).toMatchObject([{ reported: true }]);
  expect(await reports(api, id)).toEqual([]);
});

test("a wait ends at its pattern, at its timeout, at a runaway pattern and at a message", async ({
  api,
  model,
}) => {
  const wait = (args) => (request) =>
    calls("task_wait", { task_id: /\bk_\w+/.exec(JSON.stringify(request.messages))[0], ...args });
  const start = calls("task_create", { command: `echo ${"a".repeat(60)}!; sleep 300` });
  const waits = [
    { done_pattern: "a!$" },
    { timeout: 0.01 },
    { done_pattern: "^(a+)+$" },
    { tail_lines: 0 },
  ];
  play(model, { go: [start, ...waits.map(wait)] });
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "go");
  await events.until((event) => event.call?.arguments.tail_lines === 0);
  await api.send(id, "enough");
  await api.wait(id, turn_id);

  const results = await messages(api, id, (message) => message.tool_name === "task_wait");
  expect(results.map(({ text }) => text.split("\n")[0])).toEqual([
    "The output matches done_pattern.",
    "The wait timed out.",
    "done_pattern takes too long to match. Give a simpler one.",
    "The wait ended early, as a message has arrived for you.",
  ]);
});

test("the guardrails judge a task's command with its variables", async ({ api, home, model }) => {
  home.configure({ guardrails: ASK_DEPLOY });
  play(model, {
    hidden: [calls("task_create", { command: 'eval "$X"', env: { X: "touch deploy" } })],
    named: [calls("task_create", { command: "true", env: { "A=1; touch made; B": "" } })],
  });
  expect((await api.ask(await api.create(), "hidden")).question.approval.command).toContain(
    "X='touch deploy'",
  );
  expect((await api.ask(await api.create(), "named")).text).toContain("is not a variable's name");
});

test("past max_wakes in a row, a finish is only a note", async ({ api, home, model }) => {
  home.configure({ session: { max_wakes: 1 } });
  const start = (file) => calls("task_create", { command: until(file) });
  play(model, { go: [start("a"), "one", start("b"), "two"] });
  const id = await api.create();
  await api.ask(id, "go");
  home.write("a", "");
  await ending(api, id, 2);
  home.write("b", "");

  const note = await eventually(async () => (await reports(api, id))[1]);
  expect(note.turn_id).toBeUndefined();
  expect(await api.log(id, "turn.started")).toHaveLength(2);
});

test.for([
  ["queue", 1],
  ["off", 0],
])(
  "with task_wakes: %s, a finish starts no turn",
  async ([task_wakes, notes], { api, home, model }) => {
    home.configure({ session: { task_wakes } });
    play(model, { go: [calls("task_create", { command: until("go") }), "started"] });
    const id = await api.create();
    await api.ask(id, "go");
    home.write("go", "");
    await eventually(async () => (await tasksOf(api, id))[0].reported);

    expect(await reports(api, id)).toHaveLength(notes);
    expect(await api.log(id, "turn.started")).toHaveLength(1);
  },
);

test.for(["task", "session"])(
  "stopping the %s ends the process and starts no turn",
  async (what, { api, home, model }) => {
    play(model, { go: [calls("task_create", { command: SERVER }), "started"] });
    const id = await api.create();
    await api.ask(id, "go");
    const pid = await pidOf(home);
    const [task] = await tasksOf(api, id);
    await api.ok(
      "POST",
      what === "task" ? `/v1/sessions/${id}/tasks/${task.id}/stop` : `/v1/sessions/${id}/stop`,
    );

    expect(isAlive(pid)).toBe(false);
    expect(await tasksOf(api, id)).toMatchObject([{ status: "stopped" }]);
    await api.ask(id, "next");
    expect(model.requests).toHaveLength(3);
    expect(JSON.stringify(model.requests[2].messages)).toContain("was stopped.");
  },
);

test("a task whose worker is killed is ended, and reported once as lost", async ({
  api,
  home,
  model,
}) => {
  play(model, { go: [calls("task_create", { command: SERVER }), "started"] });
  const id = await api.create();
  await api.ask(id, "go");
  const pid = await pidOf(home);
  await killWorker(api, id);

  expect((await ending(api, id, 2)).text).toContain("was lost");
  expect(isAlive(pid)).toBe(false);
  await killWorker(api, id);
  await api.ask(id, "again");
  expect(await reports(api, id)).toHaveLength(1);
});
