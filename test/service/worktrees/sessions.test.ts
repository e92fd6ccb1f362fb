import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Home } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { git } from "../../support/folders.ts";
import { RELEASE, withRelease } from "../../support/release.ts";
import { createInWorktree, createRepository, listTraces, revParse } from "./rig.ts";

const execute = (command) => calls("execute", { command });

test("the set-up command runs once, and its failure is reported", async ({ api, home, model }) => {
  createRepository(home);

  const good = await createInWorktree(api, { worktree: { setup: "echo ran >> log" } });
  for (const prompt of ["One", "Two"])
    expect((await api.ask(good.id, prompt)).warnings).toBeFalsy();
  expect([home.read(`${good.dir}/log`), home.has("log")]).toEqual(["ran\n", false]);

  const setup = ["--setup", "echo no such package; exit 3"];
  const { code, stderr } = await home.run(["send", "--new", ...setup, "-m", "Go", "--wait"]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/failed.*no such package.*code 3/)]);
  expect(JSON.stringify(model.requests.at(-1))).toContain("Exit code 3");

  const risky = await createInWorktree(api, { worktree: { setup: "git push; touch pushed" } });
  const { question } = await api.ask(risky.id, "Go");
  const denied = await api.answer(risky.id, question, { options: ["Deny"] });
  expect(denied.warnings).toEqual([expect.stringContaining("was not run")]);
  expect(home.has(`${risky.dir}/pushed`)).toBe(false);
});

test("a fork gets a worktree of its own, as it was at that turn", async ({ api, home, model }) => {
  const base = createRepository(home);
  const parent = await createInWorktree(api);

  model.queue(execute("echo two > a.txt; git commit -qam Two; echo draft > b.txt"), "Done.");
  const { turn_id } = await api.ask(parent.id, "First");
  const commit = revParse(parent.dir, "HEAD");
  model.queue(execute("echo three > a.txt; git commit -qam Three; mv b.txt c.txt"), "Done.");
  await api.ask(parent.id, "Second");

  const early = await api.ok("POST", `/v1/sessions/${parent.id}/fork`, { turn_id });
  expect([early.worktree.base, revParse(early.dir, "HEAD")]).toEqual([base, commit]);
  expect(git(early.dir, "status", "--porcelain")).toBe("?? b.txt\n");
  expect(home.read(`${early.dir}/a.txt`)).toBe("two\n");

  const late = await api.ok("POST", `/v1/sessions/${parent.id}/fork`, {});
  expect(revParse(late.dir, "HEAD")).toBe(revParse(parent.dir, "HEAD"));
  expect(git(late.dir, "status", "--porcelain")).toBe("?? c.txt\n");

  await api.ask(late.id, "Go on");
  expect(JSON.stringify(model.requests.at(-1))).toContain(`Folder: ${late.dir}`);
});

test("a delegate's worktree starts at the parent's commit, and its branch is reported", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  const parent = await createInWorktree(api);
  model.queue(
    execute("echo two > a.txt; git commit -qam Two"),
    calls("delegate", { task: "Add b", worktree: true }),
    execute("cp a.txt b.txt; git add -A; git commit -qm B"),
    "Added.",
    "Done.",
  );

  await api.ask(parent.id, "Go");

  const [child] = (await api.get(`/v1/sessions?parent_id=${parent.id}`)).items;
  expect(child.worktree.repository).toBe(home.dir);
  expect(git(home.dir, "show", `${child.worktree.branch}:b.txt`)).toBe("two\n");
  expect(home.has(`${parent.dir}/b.txt`)).toBe(false);
  expect(JSON.stringify(model.requests.at(-1))).toContain(`the branch ${child.worktree.branch}`);
});

test("memories and approvals are those of the repository", async ({ api, home, model }) => {
  createRepository(home);
  const { id, dir } = await createInWorktree(api);
  const memory = { name: "style", scope: "project", dir: home.dir, content: "Use tabs." };
  await api.ok("POST", "/v1/memories", memory);
  expect(JSON.stringify(await api.get(`/v1/memories/style?dir=${dir}`))).toContain("Use tabs.");

  const plain = await api.create();
  model.queue(execute("git push"), "Tried.");
  const { question } = await api.ask(plain, "Push");
  const always = question.options.find((option) => /repo/i.test(option));
  await api.answer(plain, question, { options: [always] });

  model.queue(execute("git push"), "Tried again.");
  expect((await api.ask(id, "Push")).text).toBe("Tried again.");
});

test("a turn that starts beside another is warned, unless it has a worktree", async ({
  api,
  home,
  model,
}) => {
  createRepository(home, { "web/a.txt": "one\n" });
  const reply = held("Working");
  model.queue(reply);
  const busy = await api.create();
  const stream = await api.events(busy);
  const { turn_id } = await api.send(busy, "Work");
  await stream.until("message.delta");

  const beside = await api.create({ dir: join(home.dir, "web") });
  expect((await api.ask(beside, "Hi")).warnings).toEqual([expect.stringContaining("--worktree")]);
  const { stderr } = await home.run(["send", "--new", "-m", "Hi", "--wait"]);
  expect(stderr.match(/--worktree/g)).toHaveLength(1);
  expect((await api.ask((await createInWorktree(api)).id, "Hi")).warnings).toBeFalsy();

  reply.finish();
  await api.wait(busy, turn_id);
  stream.close();
  expect((await api.ask(beside, "Hi")).warnings).toBeFalsy();
});

test("an import on another machine works in the folder given, and claims no worktree", async ({
  api,
  home,
}) => {
  createRepository(home);
  const { id, worktree } = await createInWorktree(api);
  await api.ok("PATCH", `/v1/sessions/${id}`, { title: "Mine" });
  const exported = JSON.parse((await home.run(["sessions", "export", id])).stdout);
  exported.events.at(-1).setup.worktree = worktree;

  const other = new Home();
  try {
    const file = other.write("../session.json", JSON.stringify(exported));
    const imported = await other.run(["sessions", "import", file, "--dir", other.dir]);
    expect([imported.code, imported.stderr]).toEqual([0, expect.stringContaining(worktree.branch)]);

    const shown = JSON.parse(
      (await other.run(["sessions", "show", id, "--format", "json"])).stdout,
    );
    expect([shown.dir, shown.worktree]).toEqual([other.dir, undefined]);
    expect(other.read(other.logPath(id))).toContain('"format":2');

    expect((await other.run(["sessions", "delete", "--discard-work", id])).code).toBe(0);
    expect(home.has(`${worktree.path}/a.txt`)).toBe(true);
  } finally {
    await other.close();
  }
});

test("a repair that has lost the first event keeps the worktree and the format", async ({
  api,
  home,
}) => {
  createRepository(home);
  const { id, worktree } = await createInWorktree(api);
  home.write(home.logPath(id), "garbage\n");
  rmSync(join(home.stateDir, "sessions", id, "summary.json"), { force: true });

  expect((await home.run(["doctor", "--repair"])).code).toBe(0);

  expect((await api.session(id)).worktree).toEqual(worktree);
  expect(home.read(home.logPath(id))).toContain('"format":2');

  home.write(home.logPath(id), "garbage\n");
  expect((await home.run(["sessions", "delete", id])).code).toBe(0);
  expect(listTraces(home)).toEqual([]);
});

test.skipIf(!RELEASE)(
  "release 0.1.0 refuses such a session, and runs the others",
  async ({ api, home }) => {
    createRepository(home);
    const [{ id }, plain] = [await createInWorktree(api), await api.create()];

    await withRelease(home, async () => {
      expect((await home.run(["send", id, "-m", "Hi", "--wait"])).stderr).toContain("Upgrade chi");
      expect((await home.run(["sessions", "delete", id])).stderr).toContain("Upgrade chi");
      expect((await home.run(["sessions", "list", "--format", "tsv"])).stdout).toContain(plain);
      expect((await home.run(["send", plain, "-m", "Hi", "--wait"])).code).toBe(0);
    });
  },
);
