import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { killAndWait } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { diffOf, repository, write } from "./repository.ts";

const texts = (request) => request.messages.slice(1).map((message) => message.content);

test("a turn's changes, by tool or command, are a diff, and /rollback undoes turn after turn", async ({
  api,
  home,
  model,
}) => {
  const git = repository(home);
  home.write("mine.txt", "staged\n");
  git("add", "mine.txt");
  const status = git("status", "--porcelain");
  const id = await api.create();
  await api.ask(id, "hello");
  model.queue(
    write("a.txt", "two\n"),
    calls("execute", { command: "mkdir d && echo new > d/b.txt" }),
  );
  const { turn_id } = await api.ask(id, "first");
  model.queue(write("a.txt", "three\n"));
  await api.ask(id, "second");

  expect(await diffOf(api, id, turn_id)).toMatchObject({
    files: [
      { path: "a.txt", status: "modified" },
      { path: "d/b.txt", status: "added" },
    ],
    patch: expect.stringContaining("-one\n+two\n"),
    final: true,
  });
  expect(await home.run(["sessions", "diff", id])).toMatchObject({
    stdout: expect.stringContaining("-two\n+three\n"),
    stderr: "",
  });

  expect((await api.command(id, "/rollback")).text).toBe(
    'Undid the turn "second".\nRestored a.txt.',
  );
  expect(home.read("a.txt")).toBe("two\n");
  expect((await home.run(["sessions", "diff", id, "--stat"])).stdout).toMatch(
    /^modified +\+1 -1 +a\.txt\nadded/,
  );
  await killAndWait((await api.session(id)).worker.pid);
  expect((await home.run(["send", id, "--wait", "-m", "/rollback"])).stdout).toContain(
    "Restored a.txt.\nRemoved d/b.txt.",
  );
  expect(git("status", "--porcelain")).toBe(status);
  expect(git("stash", "list")).toBe("");
  await api.ask(id, "third");
  expect(texts(model.requests.at(-1))).toEqual(["hello", "pong", "third"]);
});

test("a turn that only reads takes no snapshot", async ({ api, home, model }) => {
  repository(home);
  const id = await api.create();
  expect(await api.command(id, "/rollback")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("nothing to undo"),
  });
  model.queue(calls("read", { path: "a.txt" }), calls("grep", { pattern: "one" }));
  const { turn_id } = await api.ask(id, "look");

  expect(home.has(join(home.stateDir, "snapshots"))).toBe(false);
  expect(await diffOf(api, id, turn_id)).toMatchObject({ files: [], final: true });
  expect((await api.command(id, "/rollback")).text).toContain("It changed no files.");
});

test("/rollback overwrites no later change, and restores files only for a token that may approve", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  model.queue(write("a.txt", "two\n"), write("b.txt", "new\n"));
  const id = await api.create();
  await api.ask(id, "go");
  home.write("a.txt", "mine\n");

  expect(await api.command(id, "/rollback")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("later changes to a.txt"),
  });
  expect((await api.get(`/v1/sessions/${id}/messages`)).items).toHaveLength(6);
  const sender = api.as((await home.run(["token", "create", "bot"])).stdout.trim());
  expect(
    (await sender.call("POST", `/v1/sessions/${id}/turns`, { prompt: "/rollback", commands: true }))
      .status,
  ).toBe(403);
  expect((await sender.command(id, "/rollback conversation")).status).toBe("command");
  expect((await api.get(`/v1/sessions/${id}/messages`)).items).toEqual([]);
  expect([home.read("a.txt"), home.read("b.txt")]).toEqual(["mine\n", "new\n"]);
});

test("a running turn has a diff, and keeps its first snapshot through a crash and a cancel", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  model.queue(
    write("a.txt", "two\n"),
    held("working"),
    write("b.txt", "new\n"),
    held("still working"),
  );
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "go");
  await events.until((event) => event.text === "working");
  expect(await diffOf(api, id, turn_id)).toMatchObject({
    files: [{ path: "a.txt" }],
    final: false,
  });

  await killAndWait((await api.session(id)).worker.pid);
  const ended = api.wait(id, turn_id);
  await events.until((event) => event.text === "still working");
  await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  await ended;
  expect((await api.command(id, "/rollback")).text).toContain("Restored a.txt.\nRemoved b.txt.");
});

test("a turn that goes on past its step limit is recorded to its real end", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  home.configure({ turn: { max_iterations: 2 } });
  model.queue(write("a.txt", "two\n"), write("b.txt", "b\n"), write("c.txt", "c\n"));
  const id = await api.create();
  const { question, turn_id } = await api.ask(id, "go");
  await api.answer(id, question, { options: ["Continue"] });

  expect((await diffOf(api, id, turn_id)).files.map(({ path }) => path)).toEqual([
    "a.txt",
    "b.txt",
    "c.txt",
  ]);
});

test("a turn whose end was not recorded has a diff up to now, and no rollback of files", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  const crash = calls("execute", { command: "echo two > a.txt && touch started && sleep 60" });
  model.queue(crash, held("1"), held("2"));
  const id = await api.create();
  const events = await api.events(id);
  const { turn_id } = await api.send(id, "go");
  const ended = api.wait(id, turn_id);
  await expect.poll(() => home.has("started"), { timeout: 60_000 }).toBe(true);
  for (const text of ["1", "2", undefined]) {
    await killAndWait((await api.session(id)).worker.pid);
    if (text) await events.until((event) => event.text === text);
  }
  expect((await ended).status).toBe("worker_gone");

  expect(await diffOf(api, id, turn_id)).toMatchObject({
    patch: expect.stringContaining("+two"),
    final: false,
  });
  expect((await api.command(id, "/rollback")).detail).toContain("cannot be told from later ones");
  expect(home.read("a.txt")).toBe("two\n");
  await api.command(id, "/rollback partial");
  expect(home.read("a.txt")).toBe("one\n");
});

test("for a command outside git, and in a fork, /rollback undoes the messages and says that files stay", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  model.queue(calls("execute", { command: "echo new > b.txt" }));
  const { turn_id } = await api.ask(id, "go");
  expect((await api.call("GET", `/v1/sessions/${id}/turns/${turn_id}/diff`)).body).toMatchObject({
    reason: "no_snapshot",
  });
  expect((await api.command(id, "/rollback")).text).toContain("is not in a git repository");

  repository(home);
  model.queue(write("a.txt", "two\n"));
  await api.ask(id, "go");
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`);
  expect((await api.command(fork.id, "/rollback")).text).toContain("of which this is a fork");
  expect([home.read("a.txt"), home.read("b.txt")]).toEqual(["two\n", "new\n"]);
});

test("a git that fails is one notice, and the turn goes on", async ({ home, model }) => {
  repository(home);
  const broken = home.write(
    join(home.root, "bin/git"),
    "#!/bin/sh\necho 'fatal: out of order' >&2\nexit 128\n",
  );
  chmodSync(broken, 0o755);
  home.env.PATH = `${dirname(broken)}:${home.env.PATH}`;
  model.queue(write("a.txt", "two\n"), write("b.txt", "new\n"));
  const sent = await home.run(["send", "--new", "--wait", "--format", "json", "-m", "go"]);
  const { status, session_id: id } = JSON.parse(sent.stdout);
  rmSync(broken);

  expect(status).toBe("answered");
  expect(home.read(home.logPath(id)).match(/snapshot_failed/g)).toHaveLength(1);
  expect(await home.run(["send", id, "--wait", "-m", "/rollback"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("out of order"),
  });
});

test("a turn of many writes runs git twice, once the repository is known", async ({
  home,
  model,
}) => {
  repository(home);
  const log = join(home.root, "git.log");
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const script = `#!/bin/sh\necho "$*" >> ${log}\nexec ${git} "$@"\n`;
  const wrapper = home.write(join(home.root, "bin/git"), script);
  chmodSync(wrapper, 0o755);
  home.env.PATH = `${dirname(wrapper)}:${home.env.PATH}`;
  const listGitCalls = async (...replies) => {
    home.write(log, "");
    model.queue(...replies);
    await home.run(["send", "--new", "--wait", "-m", "go"]);
    return home.read(log).split("\n").filter(Boolean);
  };
  await listGitCalls(write("first.txt", ""));

  const writes = Array.from({ length: 5 }, (_, n) => write(`${n}.txt`, "new"));

  expect(await listGitCalls(...writes)).toEqual([
    expect.stringContaining(" status "),
    expect.stringContaining(" status "),
  ]);
  expect(await listGitCalls("No tool.")).toEqual([]);
});
