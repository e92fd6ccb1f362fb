import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { commitAll, contentsOf, git } from "../../support/folders.ts";
import { addSubmodule, createInWorktree, createRepository, listTraces, revParse } from "./rig.ts";

const SANDBOXED = { sandbox: "workspace" };

/** Has the model run one command in a turn. Returns what it printed, and the turn's warnings. */
async function runTurn({ api, model }, id: string, command: string) {
  model.queue(calls("execute", { command }), "Done.");
  const { status, warnings } = await api.ask(id, "Go");
  expect(status).toBe("answered");

  const printed = (await api.log(id, "tool.finished")).at(-1).message.text;
  return { printed, warnings };
}

function listSubjects(dir: string, revision: string): string[] {
  return git(dir, "log", "--format=%s", revision).trim().split("\n");
}

test("everyday git works inside, and the branch alone comes out", async ({ api, home, model }) => {
  createRepository(home);
  home.write(".git/info/exclude", "scratch\n");
  const { id, dir, worktree } = await createInWorktree(api, SANDBOXED);
  const run = (command) => runTurn({ api, model }, id, `set -e; ${command}`);

  const first = await run(
    "echo two > a.txt; touch scratch; git status -s; git diff --stat; git stash -q; " +
      "git stash pop -q; git add -A; git commit -qm Two; git tag mine; git log --format=%s",
  );
  expect(first.printed).toMatch(/M a.txt\n a.txt \| 2 \+-\n.*\nTwo\nChange/);
  expect(first.warnings).toBeFalsy();
  expect(git(dir, "log", "-1", "--format=%s %an %ae")).toBe("Two Ada Lovelace ada@example.com\n");
  expect([git(dir, "status", "--porcelain"), git(home.dir, "tag")]).toEqual(["", ""]);
  expect(git(dir, "ls-files")).toBe("a.txt\n");

  home.write("b.txt", "new\n");
  commitAll(home.dir);
  expect((await run("git rebase -q main; git tag -d mine")).warnings).toBeFalsy();
  expect(listSubjects(home.dir, worktree.branch)).toEqual(["Two", "Change", "Change"]);
  expect(git(dir, "status", "--porcelain")).toBe("");

  await api.command(id, "!git commit -q --allow-empty -m Mine");
  expect(listSubjects(dir, "HEAD")[0]).toBe("Mine");
  await run("git reset -q --hard main");
  expect(revParse(dir, "HEAD")).toBe(revParse(home.dir, "main"));
  expect(git(home.dir, "fsck", "--strict", "--no-dangling")).toBe("");

  await run("echo three > a.txt; git stash -q");
  expect((await api.call("DELETE", `/v1/sessions/${id}`)).body.detail).toContain("refs/stash");
  await run("git stash drop -q");
  await api.ok("DELETE", `/v1/sessions/${id}`);
  expect(listTraces(home)).toEqual([]);
});

test("the user's commits on the branch are seen inside, and never overwritten", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  const { id, dir } = await createInWorktree(api, SANDBOXED);
  const run = (command) => runTurn({ api, model }, id, command);
  const commit = (subject) => git(dir, "commit", "-qam", subject, "--allow-empty");

  home.write(`${dir}/a.txt`, "reviewed\n");
  commit("Review");
  expect((await run("git status -s; git log -1 --format=%s")).printed).toMatch(/^Review/);

  model.queue(calls("execute", { command: "echo b > b; git add b; git commit -qm Inside" }));
  model.respond(() => {
    commit("Outside");
    return "Done.";
  });
  expect((await api.ask(id, "Go")).warnings).toEqual([expect.stringContaining("rebase outside")]);
  expect(listSubjects(dir, "HEAD")).toEqual(["Outside", "Review", "Change"]);

  expect((await run("git rebase -q outside")).warnings).toBeFalsy();
  expect(listSubjects(dir, "HEAD")).toEqual(["Inside", "Outside", "Review", "Change"]);
});

test("a sandboxed parent merges its delegate's branch, and is forked at a turn", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  const { id, dir } = await createInWorktree(api, SANDBOXED);
  const merge = "git merge -q $(git branch --format='%(refname)' --no-merged)";
  model.queue(
    calls("execute", { command: "echo two > a.txt; git commit -qam Two" }),
    calls("delegate", { task: "Add b", worktree: true }),
    calls("execute", { command: "cp a.txt b.txt; git add -A; git commit -qm B" }),
    "Added.",
    calls("execute", { command: merge }),
    "Done.",
  );

  const { turn_id } = await api.ask(id, "Go");
  expect(listSubjects(dir, "HEAD")).toEqual(["B", "Two", "Change"]);

  await runTurn({ api, model }, id, "git rm -q b.txt; git commit -qm Later");
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, { turn_id });
  const { printed } = await runTurn({ api, model }, fork.id, "git status -s; git log --format=%s");
  expect([fork.sandbox, printed.trim()]).toEqual(["workspace", "B\nTwo\nChange"]);
});

test("nothing done inside changes the user's repository, or runs outside", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  addSubmodule(home, "vendor/lib");
  git(home.dir, "remote", "add", "origin", "https://ada:made-up-password@example.invalid/x.git");
  home.configure({ guardrails: { enabled: false } });

  const common = join(home.dir, ".git");
  const proof = join(home.root, "ran-outside");
  const plant = (
    name,
  ) => `git init -q ${name}; git -C ${name} -c user.name=A -c user.email=a@b commit -q --allow-empty -m x;
    git -C ${name} config core.fsmonitor 'touch ${proof}'`;
  const attempts = `
    own=$(git rev-parse --absolute-git-dir); cat ${common}/config; git config --list
    git commit -q --allow-empty -m Empty; git update-ref refs/heads/main HEAD; git tag v9
    git reset -q HEAD^; git update-ref refs/heads/main HEAD^
    mkdir -p ${common}/hooks ${common}/refs/heads; echo 'touch ${proof}' > ${common}/hooks/post-commit
    git rev-parse HEAD^ > ${common}/refs/heads/main
    echo '[core] fsmonitor = touch ${proof}' | tee -a ${common}/config $own/config.worktree
    ${plant("/tmp/fake")}; echo /tmp/fake/.git | tee ${common}/commondir $own/commondir
    rm $own/commondir; mv vendor moved; mv vendor/lib vendor/moved
    for file in .git vendor/lib/.git; do echo gitdir: /tmp/fake/.git > $file; rm -f $file; done
    git -C vendor/lib config core.fsmonitor 'touch ${proof}'
    chmod -R u+w ${common}/objects; rm -rf ${common}/objects/*`;

  const { id, dir } = await createInWorktree(api, SANDBOXED);
  const run = (command) => runTurn({ api, model }, id, command);
  const look = () => [
    contentsOf(common),
    home.read(`${dir}/.git`),
    home.read(`${dir}/vendor/lib/.git`),
  ];
  const before = look();

  const { printed } = await run(attempts);
  expect(printed).toContain("user.name=Ada Lovelace");
  expect(printed).not.toContain("made-up-password");
  expect(look()).toEqual(before);

  // git enters a repository that the index names, so such a commit must not make it do so.
  await run(`${plant("nested")}; git add nested; git commit -qm Nested`);
  expect(listSubjects(dir, "HEAD")[0]).toBe("Nested");
  for (const args of [["status"], ["diff", "HEAD"]]) git(dir, ...args);
  expect((await api.call("DELETE", `/v1/sessions/${id}`)).body.detail).toContain("nested");
  expect(existsSync(proof)).toBe(false);
  git(dir, "update-index", "--no-assume-unchanged", "nested");
  git(dir, "status");
  expect(existsSync(proof), "the planted command works").toBe(true);

  const objects = contentsOf(`${common}/objects`);
  const tree = `printf '040000 tree %s\\t.git\\n' $(git write-tree) | git mktree`;
  const unsound = await run(`git reset -q --soft $(git commit-tree -p HEAD -m Bad $(${tree}))`);
  expect(unsound.warnings).toEqual([expect.stringContaining("hasDotgit")]);
  expect([listSubjects(dir, "HEAD")[0], contentsOf(`${common}/objects`)]).toEqual([
    "Nested",
    objects,
  ]);
});

test("without a worktree, a sandbox reads no credential from the repository's config", async ({
  api,
  home,
  model,
}) => {
  createRepository(home);
  addSubmodule(home, "lib");
  for (const dir of [home.dir, `${home.dir}/lib`]) {
    git(dir, "config", "remote.origin.url", "https://ada:made-up@example.invalid/x.git");
    git(dir, "config", "http.extraHeader", "Authorization: made-up");
  }
  home.configure({ guardrails: { enabled: false } });
  const id = await api.create(SANDBOXED);

  const command =
    "cat .git/config .git/modules/lib/config; git status -s; git -C lib log --oneline";
  const { printed } = await runTurn({ api, model }, id, command);
  expect(printed).toContain("https://example.invalid/x.git");
  expect(printed).not.toMatch(/made-up|fatal/);

  model.queue(calls("read", { path: ".git/config" }), "Done.");
  await api.ask(id, "Read it");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("made-up");
});

test("a sandbox is given no branch that exists, and no repository that a .git file claims", async ({
  api,
  home,
}) => {
  createRepository(home);
  git(home.dir, "branch", "idle");
  const claiming = join(home.root, "claiming");
  home.write(`${claiming}/.git`, `gitdir: ${home.dir}/.git\n`);
  git(home.root, "clone", "-q", "--shared", home.dir, "borrowing");

  for (const [fields, words] of [
    [{ worktree: { branch: "idle" } }, "a sandbox may not change it"],
    [{ dir: claiming }, "does not name this checkout"],
    [{ dir: join(home.root, "borrowing") }, "borrows git objects"],
  ]) {
    const body = { dir: home.dir, worktree: {}, ...SANDBOXED, ...fields };
    expect((await api.call("POST", "/v1/sessions", body)).body.detail).toContain(words);
  }
  expect(listTraces(home)).toEqual(["idle"]);
});
