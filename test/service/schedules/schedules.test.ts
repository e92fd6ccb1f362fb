import { dirname, join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import {
  add,
  change,
  getSchedulePath,
  listRuns,
  listSessionFolders,
  runNow,
  serve,
  setClock,
  show,
  waitForRuns,
} from "./rig.ts";

test("a mistake is refused when the schedule is added", async ({ api, home }) => {
  const { dir } = home;
  await add(api, home, { name: "Taken" });

  for (const [fields, cause] of [
    [{ cron: "0 0 30 2 *" }, /400.*never fires/],
    [{ name: "taken" }, /409.*already/],
    [{ name: "../up" }, /400.*name/],
    [{ session: undefined }, /400.*either/],
    [{ session_id: "0", session: { dir } }, /400.*either/],
    [{ session_id: "abcdef" }, /404/],
    [{ session: { dir: join(dir, "missing") } }, /422.*bad_dir/],
    [{ session: { dir, worktree: {} } }, /422.*repository/],
    [{ session: { dir, prompt: "Twice" } }, /400.*prompt/],
    [{ session: { dir, toolkit: "nonesuch" } }, /nonesuch/],
    [{ until_rounds: 2 }, /400.*until/],
    [{ prompt: "x".repeat(600_000) }, /413/],
  ]) {
    await expect(add(api, home, fields)).rejects.toThrow(cause);
  }
  expect([(await api.get("/v1/schedules")).items.length, listSessionFolders(home)]).toEqual([
    1,
    [],
  ]);
});

test("a repeated request makes one schedule, and one run", async ({ api, home }) => {
  const keyed = api.with({ "idempotency-key": "k" });

  const [first, second] = await Promise.all([add(keyed, home), add(keyed, home)]);
  await Promise.all([runNow(keyed), runNow(keyed)]);
  await runNow(api);

  expect(second.id).toBe(first.id);
  expect([(await runNow(keyed)).number, (await listRuns(api)).length]).toEqual([1, 2]);
  await expect(add(keyed, home, { prompt: "Other" })).rejects.toThrow(/idempotency_mismatch/);
});

test("a change replaces what it names, and keeps the rest", async ({ api, home }) => {
  await add(api, home, { if: "false", until: "true", until_rounds: 2 });
  const session_id = await api.create();

  await change(api, { cron: "0 0 29 2 *", if: "", until: "", session_id });
  const changed = await change(api, { name: "renamed", timezone: "Asia/Tokyo" });

  expect(changed).toMatchObject({ prompt: "Do the job", cron: "0 0 29 2 *", session_id });
  expect(changed.next_times[0]).toMatch(/-02-28T15:00/);
  for (const field of ["at", "if", "until", "session"]) expect(changed).not.toHaveProperty(field);

  await expect(change(api, { name: "lost", cron: "no" }, "renamed")).rejects.toThrow(/400/);
  expect(await runNow(api, "RENAMED")).toMatchObject({ status: "succeeded", session_id });
});

test("the doctor finds damaged and newer files, which hold up no other schedule", async ({
  home,
}) => {
  const before = await serve(home);
  const [job, torn, newer] = [
    await add(before, home),
    await add(before, home, { name: "torn" }),
    await add(before, home, { name: "newer" }),
  ];
  await runNow(before);
  await runNow(before);
  await before.server.stop();

  const edit = (id, from, to) =>
    home.write(getSchedulePath(home, id), home.read(getSchedulePath(home, id)).replace(from, to));
  edit(torn.id, /"prompt".*/s, "");
  edit(newer.id, '"format": 1', '"format": 2');
  edit(job.id, '"format": 1', '"format": 1, "from_the_future": true');
  home.write(join(dirname(getSchedulePath(home, job.id)), "runs/1.json"), "{");

  const { findings } = JSON.parse(
    (await home.run(["doctor", "--repair", "--format", "json"])).stdout,
  );
  const found = findings.map(({ code, status }) => `${code} ${status}`);
  expect(found.sort()).toEqual(["damaged manual", "damaged repaired", "newer_format manual"]);

  const api = await serve(home);
  await runNow(api);
  expect((await listRuns(api)).map(({ number }) => number)).toEqual([2, 3]);
  expect(home.read(getSchedulePath(home, job.id))).toContain("from_the_future");
  await expect(show(api, newer.id)).rejects.toThrow(/newer_format/);
  await api.ok("DELETE", `/v1/schedules/${torn.id}`);
});

test("a schedule in format 1 opens and runs, beside one whose times are wrong", async ({
  home,
}) => {
  // What is stored in this form must open in every later release: do not change it.
  const stored = {
    format: 1,
    id: "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
    name: "job",
    cron: "0 3 29 2 *",
    timezone: "Europe/Berlin",
    prompt: "Do the job",
    if: "true",
    session: { dir: home.dir, on_ask: "deny" },
    maker: { by: { token: "local", scope: "admin", parent: false } },
    next_due_at: "2024-02-29T02:00:00.000Z",
    failures: 0,
    run_count: 0,
    leftovers: [],
    created_at: "2024-01-01T00:00:00.000Z",
    updated_at: "2024-01-01T00:00:00.000Z",
  };
  for (const [n, wrong] of [{}, { cron: "61 * * * *" }, { timezone: "Mars/Olympus" }].entries()) {
    const id = stored.id.replace(/4$/, String(n));
    home.write(getSchedulePath(home, id), JSON.stringify({ ...stored, id, ...wrong }));
  }

  const api = await serve(home);

  expect(await waitForRuns(api, 1)).toMatchObject([{ trigger: "catch_up" }]);
  expect((await api.get("/v1/schedules")).items).toHaveLength(1);
  expect((await home.run(["doctor"])).stdout).toMatch(/`cron` is missing or wrong/);
});

test("disabling an overdue schedule records what it missed as skipped", async ({ home }) => {
  setClock(home, "2027-01-01T12:00:00Z");
  await home.run(["schedule", "add", "job", "--cron", "0 3 * * *", "--tz", "UTC", "-m", "Go"]);
  setClock(home, "2027-01-03T12:00:00Z");
  expect((await home.run(["schedule", "ls"])).stdout).toContain("2027-01-02 03:00 (overdue)");

  await home.run(["schedule", "disable", "job"]);

  const { stdout } = await home.run(["schedule", "show", "job"]);
  expect(stdout).toMatch(/2027-01-02 03:00 \(catch-up for 2\) +skipped \(disabled\)/);
});

test("with no server, `add` warns, and `run` does the whole job", async ({ home, model }) => {
  const chi = (...args) => home.run(["schedule", ...args], { env: { TZ: "Asia/Tokyo" } });

  const added = await chi("add", "job", "--cron", "0 3 * * *", "--if", "cat news", "-m", "Read it");
  expect(added.stdout).toMatch(/^Added job.*Asia\/Tokyo.*\n( {2}\w{3} [\d-]{10} 03:00\n){3}$/);
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining("No server is running") });

  expect(await chi("run", "job")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("skipped"),
  });
  expect(listSessionFolders(home)).toEqual([]);

  home.write("news", "Good news");
  model.queue(
    "Read \u001b[2Jit.",
    calls("ask_user_question", { question: "?", options: ["a", "b"] }),
  );
  expect(await chi("run", "job", "--wait")).toMatchObject({
    code: 0,
    stdout: "Read \u001b[2Jit.\n",
  });
  expect(await chi("run", "job", "--wait")).toMatchObject({ code: 3 });

  const { stdout } = await chi("show", "job");
  expect(stdout).toMatch(
    /^3 .*waiting.*\n2 .*succeeded.*Read.*\n1 .*skipped \(condition\).*Exit code 1/m,
  );
  expect(stdout).not.toContain("\u001b");
});

test("a server takes up what a command adds, and a remote has every command", async ({
  api,
  home,
  server,
}) => {
  const added = await home.run(["schedule", "add", "job", "--cron", "* * * * * *", "-m", "Go"]);
  expect(added).toMatchObject({ code: 0, stderr: "" });
  await waitForRuns(api, 1);

  const env = { CHI_TOKEN: server.token, CHI_REMOTE: server.url };
  const chi = (...args) => home.run(["schedule", ...args], { env });
  const id = await api.create();

  expect((await chi("disable", "job")).stdout).toBe("Disabled job.\n");
  await chi(
    "add",
    "later",
    "--at",
    "2099-01-01 03:00",
    "--tz",
    "UTC",
    "--session",
    id,
    "--max-steps",
    "2",
    "-m",
    "Go",
  );
  expect(await show(api, "later")).toMatchObject({
    at: "2099-01-01T03:00:00.000Z",
    budget: { steps: 2 },
  });
  expect((await chi("run", "later")).stdout).toBe(`${id}\n`);
  expect((await chi("ls")).stdout).toMatch(/job .* disabled .*\nlater .* Thu 2099-01-01 03:00/);
  expect((await chi("enable", "later")).stdout).toContain("2099-01-01 03:00");

  expect(await chi("rm", "nonesuch", "later")).toMatchObject({
    code: 1,
    stdout: "Deleted later.\n",
  });
  expect(
    await chi("add", "x", "--at", "03:00", "--session", id, "--worktree", "-m", "Go"),
  ).toMatchObject({ code: 2 });
  expect(await chi("add", "x", "--dir", home.dir, "-m", "Go")).toMatchObject({ code: 2 });

  await server.stop("SIGKILL");
  expect((await home.run(["schedule", "enable", "job"])).stderr).toContain("No server is running");
});
