import { expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { test } from "../../support/fixtures.ts";
import { lacksSandbox } from "../../support/sandbox.ts";
import { createRepository, listTraces } from "../worktrees/rig.ts";
import { add, EVERY_SECOND, listSessionFolders, runNow, show, waitForRuns } from "./rig.ts";

const rule = (verdict) => ({
  guardrails: {
    rules: [{ id: "careful", tool: "shell", command: "echo careful", verdict, reason: "Mind." }],
  },
});

test("a condition that fails costs no tokens and leaves nothing, until it passes", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  const session = { dir: home.dir, worktree: { setup: `touch ${home.root}/set-up` } };
  await add(api, home, { session, if: `echo litter > litter.txt; cat ${home.root}/inbox` });

  for (let n = 0; n < 4; n++) {
    const condition = { passed: false, output: expect.stringContaining("Exit code 1") };
    expect(await runNow(api)).toMatchObject({ status: "skipped", reason: "condition", condition });
  }
  await eventually(() => listSessionFolders(home).length + listTraces(home).length === 0);
  expect([model.requests, home.has("../set-up")]).toEqual([[], false]);
  expect(await show(api)).toMatchObject({ enabled: true, failures: 0 });

  home.write("../inbox", "One new letter");
  const run = await runNow(api);

  expect(run.status).toBe("succeeded");
  expect(model.requests[0].messages.at(-1).content).toMatch(/^Do the job[\s\S]*One new letter$/);
  await eventually(() => listSessionFolders(home).join() === run.session_id);
});

test("polling adds nothing to an existing session", async ({ api, home }) => {
  createRepository(home);
  const id = await api.create({ worktree: {} });
  const { dir } = await api.session(id);
  home.write(`${dir}/unsaved.txt`, "work");
  await add(api, home, { cron: EVERY_SECOND, session_id: id, if: "mv ready seen" });

  await eventually(async () => (await show(api)).last_run?.number > 2);
  expect((await api.session(id)).cursor).toBe(1);

  home.write(`${dir}/ready`, "");
  await waitForRuns(api, 1);
  await api.ok("DELETE", "/v1/schedules/job");

  expect(listSessionFolders(home)).toEqual([id]);
  expect(await api.log(id, "turn.ended")).toMatchObject([{ status: "answered" }]);
  expect(home.read(`${dir}/unsaved.txt`)).toBe("work");
});

test("a condition that the guardrails deny is a failure", async ({ api, home }) => {
  home.configure(rule("deny"));
  await add(api, home, { if: "echo careful > ran" });

  expect(await runNow(api)).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("Mind."),
  });
  expect([home.has("ran"), (await show(api)).failures]).toEqual([false, 1]);
});

test("a condition that needs an approval waits for one", async ({ api, home }) => {
  home.configure(rule("ask"));
  await add(api, home, { if: "echo careful" });

  const { status, session_id } = await runNow(api);
  const { question } = await api.session(session_id);
  await api.ok("POST", `/v1/sessions/${session_id}/questions/${question.id}/answer`, {
    options: ["Allow once"],
  });

  expect([status, question.approval.command]).toEqual(["waiting", "echo careful"]);
  expect(await waitForRuns(api, 1)).toMatchObject([{ condition: { output: "careful\n" } }]);
});

test("deleting a schedule stops its condition, and removes that session", async ({ api, home }) => {
  await add(api, home, { if: "touch started; sleep 100" });
  await api.ok("POST", "/v1/schedules/job/runs");
  await eventually(() => home.has("started"));

  await api.ok("DELETE", "/v1/schedules/job");

  expect(listSessionFolders(home)).toEqual([]);
});

test.skipIf(lacksSandbox).for(["new", "existing"])(
  "a condition runs in the sandbox of a session that is %s",
  async (kind, { api, home }) => {
    const fields = { dir: home.dir, sandbox: "read_only" };
    const place = kind === "new" ? { session: fields } : { session_id: await api.create(fields) };
    await add(api, home, { ...place, if: "touch written" });

    const { condition } = await runNow(api);

    expect(condition).toMatchObject({
      passed: false,
      output: expect.stringContaining("Read-only"),
    });
    expect(home.has("written")).toBe(false);
  },
);
