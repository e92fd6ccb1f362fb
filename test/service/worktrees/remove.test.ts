import { execSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../support/fixtures.ts";
import { git } from "../../support/folders.ts";
import { addSubmodule, createInWorktree, createRepository, listTraces } from "./rig.ts";

// Two commits with one message, made in the same second, would be the same commit.
const COMMIT = 'git commit -q --allow-empty -m "Work in $PWD"';

function run(home, cwd: string, script: string): void {
  execSync(script, { cwd, env: home.env, stdio: "pipe" });
}

test("work that is nowhere else stops a delete and a prune", async ({ api, home }) => {
  createRepository(home);
  addSubmodule(home, "lib");
  git(home.dir, "config", "status.showUntrackedFiles", "no");

  const cases = [
    ["echo two > a.txt", "changes to a.txt"],
    ["echo two > a.txt; git add a.txt; echo one > a.txt", "changes to a.txt"],
    ["git update-index --assume-unchanged a.txt; echo two > a.txt", "changes to a.txt"],
    ["mkdir new; echo > new/b.txt", "changes to new"],
    [COMMIT, "1 commit that only chi/"],
    [`${COMMIT}; rm -rf "$PWD"`, "1 commit that only chi/"],
    [`git switch -q --detach; ${COMMIT}; ${COMMIT}`, "2 commits that only its HEAD"],
    ["echo > lib/inner/new.txt", "changes to lib/inner/new.txt"],
    [`cd lib; git switch -qc side; ${COMMIT}; git checkout -q -`, "in the submodule lib"],
    ["cd lib/inner; echo > inner.txt; git stash -q", "in the submodule lib/modules/inner"],
    ["echo two > a.txt; git -c sequence.editor='echo break >' rebase -qi --autostash @", "rebase"],
  ];

  const ids = [];
  for (const [script, words] of cases) {
    const { id, dir } = await createInWorktree(api);
    run(home, dir, script);

    const { status, body } = await api.call("DELETE", `/v1/sessions/${id}`);
    expect([status, body.code], script).toEqual([409, "unsaved_work"]);
    expect(body.detail).toContain(words);
    ids.push(id);
  }

  const pruned = await api.ok("POST", "/v1/prune", { keep: 0 });
  expect([pruned.ids, pruned.unsaved_work.sort()]).toEqual([[], ids.sort()]);
  expect((await home.run(["sessions", "delete", "--force", ids[0]])).stderr).toContain(
    "--discard-work",
  );

  expect((await home.run(["sessions", "delete", "--discard-work", ...ids])).code).toBe(0);
  expect(listTraces(home)).toEqual([]);
});

test("merged commits, ignored files and stashes do not, and the stashes stay", async ({
  api,
  home,
}) => {
  createRepository(home, { ".gitignore": "cache\n", "a.txt": "one\n" });
  const { id, dir, worktree } = await createInWorktree(api);
  run(home, dir, `${COMMIT}; mkdir -p cache/x; chmod 555 cache; echo two > a.txt; git stash -q`);
  git(home.dir, "merge", "-q", worktree.branch);

  await api.ok("DELETE", `/v1/sessions/${id}`);

  expect(listTraces(home)).toEqual([]);
  expect(git(home.dir, "show", "stash:a.txt")).toBe("two\n");
});

test("a worktree stays until the last session that works in it goes", async ({ api, home }) => {
  createRepository(home, { "web/a.txt": "one\n" });
  const first = await createInWorktree(api);
  const { session: next } = await api.ok("POST", "/v1/sessions", { continues: first.id });
  const guest = await api.session(await api.create({ dir: join(first.dir, "web") }));
  expect([next.worktree, guest.worktree]).toEqual([first.worktree, first.worktree]);
  home.write(`${first.dir}/new.txt`, "work\n");

  await api.ok("DELETE", `/v1/sessions/${first.id}`);
  await api.ok("DELETE", `/v1/sessions/${next.id}?discard_work=true`);
  expect((await api.call("DELETE", `/v1/sessions/${guest.id}`)).status).toBe(409);

  rmSync(`${first.dir}/new.txt`);
  await api.ok("DELETE", `/v1/sessions/${guest.id}`);
  expect(listTraces(home)).toEqual([]);
});

test("the doctor finds orphans, and removes only those with no work", async ({ api, home }) => {
  createRepository(home);
  const [kept, clean, dirty] = await Promise.all([1, 2, 3].map(() => createInWorktree(api)));
  home.write(`${dirty.dir}/new.txt`, "work\n");
  for (const { id } of [clean, dirty]) {
    rmSync(join(home.stateDir, "sessions", id), { recursive: true });
  }

  const { stdout } = await home.run(["doctor", "--repair", "--format", "json"]);

  const findings = JSON.parse(stdout).findings.map(({ path, status }) => [path, status]);
  expect(Object.fromEntries(findings)).toEqual({ [clean.dir]: "repaired", [dirty.dir]: "manual" });
  expect([kept, clean, dirty].map(({ dir }) => existsSync(dir))).toEqual([true, false, true]);
});

test("files that have lost their repository count as work", async ({ api, home }) => {
  createRepository(home);
  const { id, dir } = await createInWorktree(api);
  rmSync(join(home.dir, ".git"), { recursive: true });

  expect((await api.call("DELETE", `/v1/sessions/${id}`)).body.code).toBe("unsaved_work");
  await api.ok("DELETE", `/v1/sessions/${id}?discard_work=true`);
  expect(existsSync(dir)).toBe(false);
});

test("a worktree that the user has moved is left working", async ({ api, home }) => {
  createRepository(home);
  const { id, dir, worktree } = await createInWorktree(api);
  git(home.dir, "worktree", "move", dir, "../mine");

  await api.ok("DELETE", `/v1/sessions/${id}`);

  expect(git(join(home.root, "mine"), "status", "-sb")).toBe(`## ${worktree.branch}\n`);
});
