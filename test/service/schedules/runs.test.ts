import { renameSync } from "node:fs";
import { expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { createRepository, listTraces } from "../worktrees/rig.ts";
import {
  add,
  change,
  EVERY_SECOND,
  getSchedulePath,
  listRuns,
  listSessionFolders,
  runNow,
  serve,
  setClock,
  show,
  waitForRuns,
} from "./rig.ts";

const FAILURE = { status: 400, body: { error: { message: "No good." } } };

test("a schedule for one time starts a session then, and is done", async ({ api, home, model }) => {
  model.queue("All done.");
  const at = new Date(Date.now() + 3000).toISOString();
  const { id, warnings } = await add(api, home, { at, session: { dir: home.dir, on_ask: "deny" } });

  const [run, ...others] = await waitForRuns(api, 1);

  const schedule = { id, name: "job", run: 1 };
  expect([warnings, others]).toEqual([[], []]);
  expect(run).toMatchObject({ due_at: at, outcome: { status: "answered", text: "All done." } });
  expect(await api.session(run.session_id)).toMatchObject({
    title: "job",
    on_ask: "deny",
    schedule,
  });
  expect(await api.log(run.session_id, "turn.ended")).toMatchObject([{ schedule }]);
  expect(await show(api)).toMatchObject({ enabled: true, next_times: [] });

  const fork = await api.ok("POST", `/v1/sessions/${run.session_id}/fork`);
  expect(fork.schedule).toBeUndefined();
});

test("a run in an existing session waits behind its turn, with a budget of its own", async ({
  api,
  home,
  model,
}) => {
  const first = held("Working");
  model.queue(first, calls("glob", { pattern: "*" }));
  const id = await api.create({ prompt: "First" });
  await add(api, home, { session_id: id.slice(0, 8), budget: { steps: 1 } });

  const run = await api.ok("POST", "/v1/schedules/job/runs");
  expect(await api.session(id)).toMatchObject({ queued: 1 });
  first.finish();

  expect(await api.get(`/v1/schedules/job/runs/${run.number}?wait=90`)).toMatchObject({
    status: "failed",
    session_id: id,
    outcome: { status: "limit", error: { code: "budget" } },
  });
});

test("runs never overlap, and what falls due meanwhile is recorded as skipped", async ({
  api,
  home,
  model,
}) => {
  const reply = held("Working");
  model.queue(reply);
  await add(api, home, { cron: EVERY_SECOND });

  const [first, ...later] = await waitForRuns(api, 2, "skipped");
  const byHand = await api.call("POST", "/v1/schedules/job/runs");

  expect(later.map((run) => run.reason)).toEqual(later.map(() => "overlap"));
  expect(byHand.body).toMatchObject({ code: "busy" });
  await eventually(() => listSessionFolders(home).length === 1);

  reply.finish();
  expect((await waitForRuns(api, 2))[0]).toMatchObject({
    number: first.number,
    status: "succeeded",
  });
});

test("two servers record each due time once, and start each run once", async ({
  api,
  home,
  model,
}) => {
  await serve(home);
  await add(api, home, { cron: EVERY_SECOND });
  await waitForRuns(api, 4);
  await change(api, { enabled: false });
  await eventually(async () => (await show(api)).last_run.ended_at);

  const runs = await listRuns(api);
  const gaps = runs.slice(1).map((run, n) => Date.parse(run.due_at) - Date.parse(runs[n].due_at));
  const started = runs.filter((run) => run.status !== "skipped");

  expect(gaps).toEqual(runs.slice(0, -1).map((run) => run.due_count * 1000));
  expect(listSessionFolders(home).sort()).toEqual(started.map((run) => run.session_id).sort());
  expect(model.requests.length).toBe(started.length);
});

test("after downtime there is one catch-up, though a run ended unseen", async ({ home, model }) => {
  const reply = held("Working");
  model.queue(reply);
  setClock(home, "2027-03-25T12:00:00Z");
  const before = await serve(home);
  await add(before, home, { cron: "30 2 * * *", timezone: "Europe/Berlin" });
  const { session_id, turn_id } = await before.ok("POST", "/v1/schedules/job/runs");
  await before.server.stop("SIGKILL");
  reply.finish();
  await home.run(["send", session_id, "--wait", "--turn", turn_id]);

  setClock(home, "2027-03-30T12:00:00Z");
  const api = await serve(home);

  expect(await waitForRuns(api, 2)).toMatchObject([
    { trigger: "manual" },
    { trigger: "catch_up", due_at: "2027-03-26T01:30:00.000Z", due_count: 5 },
  ]);
  expect((await show(api)).next_times[0]).toBe("2027-03-31T00:30:00.000Z");
});

test("a clock that jumps ahead brings one catch-up, and going back repeats nothing", async ({
  home,
}) => {
  setClock(home, "2027-01-01T12:00:00Z");
  const api = await serve(home);
  await add(api, home, { cron: "0 3 * * *" });

  setClock(home, "2027-01-04T03:00:05Z");
  await waitForRuns(api, 1);

  // Another schedule shows that the server has lived through 03:00 again.
  setClock(home, "2027-01-04T02:59:00Z");
  await change(api, { enabled: false });
  await change(api, { enabled: true });
  await add(api, home, { name: "witness", at: "03:00" });
  setClock(home, "2027-01-04T03:00:01Z");
  await eventually(async () => (await show(api, "witness")).last_run?.ended_at);

  expect(await listRuns(api)).toMatchObject([{ trigger: "catch_up", due_count: 3 }]);
  expect((await show(api)).next_times[0]).toBe("2027-01-05T03:00:00.000Z");

  setClock(home, "2026-06-01T12:00:00Z");
  expect((await home.run(["doctor"])).stdout).toContain("chi schedule enable job");
  expect((await change(api, { enabled: true })).next_times[0]).toBe("2026-06-02T03:00:00.000Z");
});

test.for([
  ["before its session was recorded", { session_id: undefined }],
  ["before its turn was recorded", {}],
])("a run whose server was killed %s is not doubled", async ([, lost], { home, model }) => {
  const before = await serve(home);
  const { id } = await add(before, home);
  const done = await runNow(before);
  await before.server.stop("SIGKILL");

  const stored = JSON.parse(home.read(getSchedulePath(home, id)));
  const unknown = { turn_id: undefined, outcome: undefined, ended_at: undefined, ...lost };
  Object.assign(stored.last_run, { status: "starting", ...unknown });
  home.write(getSchedulePath(home, id), JSON.stringify(stored));

  expect(await waitForRuns(await serve(home), 1)).toEqual([done]);
  expect([listSessionFolders(home), model.requests.length]).toEqual([[done.session_id], 1]);
});

test("three failures in a row disable it, and it says why", async ({ api, home, model }) => {
  await add(api, home);
  model.queue(FAILURE, FAILURE, "Fine.", FAILURE, FAILURE);
  for (let n = 0; n < 5; n++) await runNow(api);
  expect(await show(api)).toMatchObject({ enabled: true, failures: 2 });

  renameSync(home.dir, `${home.dir}.moved`);
  expect(await runNow(api)).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("could not start"),
  });
  renameSync(`${home.dir}.moved`, home.dir);

  const disabled = { reason: "failures", detail: expect.stringContaining(home.dir) };
  expect(await show(api)).toMatchObject({ enabled: false, disabled, next_times: [] });
  expect((await home.run(["schedule", "ls"])).stdout).toContain("disabled (failures)");
  expect((await home.run(["doctor"])).stderr).toContain("3 failures in a row");

  expect(await change(api, { enabled: true })).toMatchObject({ enabled: true, failures: 0 });
});

test("a run that a person cancels is no failure, and one that asks is waiting", async ({
  api,
  home,
  model,
}) => {
  model.queue(calls("ask_user_question", { question: "Which?", options: ["a", "b"] }));
  await add(api, home);

  const { status, session_id, turn_id } = await runNow(api);
  await api.ok("POST", `/v1/sessions/${session_id}/turns/${turn_id}/cancel`);

  expect(status).toBe("waiting");
  expect(await show(api)).toMatchObject({ failures: 0, last_run: { status: "canceled" } });
});

test("unchanged worktrees go, and their sessions and all work stay", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  const session = { dir: home.dir, worktree: { branch: "night" } };
  await add(api, home, { cron: "0 0 29 2 *", session });
  model.queue("Nothing.", calls("write", { path: "new.txt", content: "work" }), "Wrote.");

  const runs = [];
  for (let n = 0; n < 5; n++) {
    runs.push(await runNow(api));
    if (n === 2) await api.ask(runs[2].session_id, "Tell me more");
  }

  const listBranches = () => listTraces(home).filter((name) => name.startsWith("night-"));
  await eventually(() => listBranches().length === 3);
  const kept = [1, 2, 4].map((n) => `night-${runs[n].session_id.slice(0, 8)}`);
  expect(listBranches().sort()).toEqual(kept.sort());
  expect(await api.log(runs[0].session_id, "turn.ended")).toMatchObject([{ text: "Nothing." }]);
  await expect(api.send(runs[0].session_id, "More")).rejects.toThrow(/The schedule job removes/);
  expect(await home.run(["doctor"])).toMatchObject({ code: 0 });
  expect((await api.call("DELETE", `/v1/sessions/${runs[0].session_id}`)).status).toBe(204);
});

test("a run's delegates keep no unchanged worktree", async ({ api, home, model }) => {
  createRepository(home);
  await add(api, home, { session: { dir: home.dir, worktree: {} } });
  model.respond(({ messages }) => {
    if (messages.length > 2 || !messages[1].content.includes("Do the job")) return "Done.";

    const delegate = (fields) => ({ name: "delegate", arguments: { task: "Look", ...fields } });
    return { tool_calls: [delegate({ wait: true }), delegate({ wait: true, worktree: true })] };
  });
  const listBranches = () => listTraces(home).filter((name) => name.startsWith("chi/"));

  await runNow(api);
  expect(listBranches()).toHaveLength(2);

  await change(api, { prompt: "Rest" });
  const { session_id } = await runNow(api);
  await eventually(() => listBranches().length === 1);

  expect(listBranches()).toEqual([(await api.session(session_id)).worktree.branch]);
});

test("schedules that are not due start no worker", async ({ api, home }) => {
  for (let n = 0; n < 20; n++) await add(api, home, { name: `job${n}`, cron: "0 0 29 2 *" });

  const page = await api.get("/v1/schedules?limit=15");
  const rest = await api.get(`/v1/schedules?page_token=${page.next_page_token}`);

  expect([page.items.length, rest.items.length, home.workerPids()]).toEqual([15, 5, []]);
});

test("a run that succeeds after a failed set-up says so", async ({ api, home }) => {
  createRepository(home);
  await add(api, home, { session: { dir: home.dir, worktree: { setup: "false" } } });

  const { status, detail } = await runNow(api);

  expect([status, detail]).toEqual(["succeeded", expect.stringContaining("false, failed")]);
});
