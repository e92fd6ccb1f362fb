import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diff } from "../../api/workspace/snapshots/diff.ts";
import { restore } from "../../api/workspace/snapshots/restore.ts";
import { SNAPSHOT_LIMITS, select } from "../../api/workspace/snapshots/survey.ts";
import { take } from "../../api/workspace/snapshots/take.ts";
import {
  commitAll,
  contentsOf,
  plainGitEnv as env,
  git,
  repositoryWith,
  scratchFolder,
  writeFiles,
} from "../support/folders.ts";

const filesOf = (dir) => contentsOf(dir, { skip: [".git"] });

async function around(dir, change, session = scratchFolder()) {
  const before = await take(dir, session, env);
  change();
  return JSON.parse(JSON.stringify([before, await take(dir, session, env)]));
}

/** Makes a change, checks that restoring undoes it exactly, and returns "status path" for each file in the diff. */
async function roundTrip(root, change, dir = root) {
  const original = filesOf(root);
  const [before, after] = await around(dir, change);
  const { files } = await diff(before, after, env);
  expect(await restore(before, after, env)).toEqual(files.map((file) => file.path));
  expect(filesOf(root)).toEqual(original);
  return files.map((file) => `${file.status} ${file.path}`);
}

/** Makes git trust its index for these files, as it does for any file not written in the index's own second. */
function age(dir, ...names) {
  for (const name of names) fs.utimesSync(join(dir, name), 1e9, 1e9);
  git(dir, "add", "-A");
}

test("there is no snapshot outside git, and nothing is written", async () => {
  const session = scratchFolder();
  expect(await take(scratchFolder(), session, env)).toBeUndefined();
  expect(fs.readdirSync(session)).toEqual([]);
});

test("a diff lists tracked and untracked changes with counts, and leaves out ignored files and earlier edits", async () => {
  const dir = repositoryWith({
    ".gitignore": "*.log\n",
    a: "1\n2\n",
    gone: "x\n",
    earlier: "x\n",
    "logs/a.log": "",
  });
  writeFiles(dir, { earlier: "y\n" });
  const [before, after] = await around(dir, () => {
    writeFiles(dir, {
      a: "1\nzwei\n3\n",
      "logs/new é": "n\n",
      "b.log": "",
      image: Buffer.from([0, 1]),
    });
    fs.rmSync(join(dir, "gone"));
  });
  const result = await diff(before, after, env);
  expect(result.files).toEqual([
    { path: "a", status: "modified", additions: 2, deletions: 1, binary: false },
    { path: "gone", status: "deleted", additions: 0, deletions: 1, binary: false },
    { path: "image", status: "added", additions: 0, deletions: 0, binary: true },
    { path: "logs/new é", status: "added", additions: 1, deletions: 0, binary: false },
  ]);
  expect(result.patch).toContain("--- a/a\n+++ b/a\n@@ -1,2 +1,3 @@\n 1\n-2\n+zwei\n+3\n");
  const short = await diff(before, after, env, 100);
  expect(short).toMatchObject({ truncated: true, files: result.files });
  expect(short.patch).toBe(result.patch.slice(0, result.patch.lastIndexOf("\n", 99) + 1));
});

test("modes, links, binary files, odd names and files that became folders are restored", async () => {
  const odd = ["-rf", "a\nb", 'q"\\', ":(top)*", "tab\t", "ü"];
  const dir = repositoryWith({
    ...Object.fromEntries(odd.map((name) => [name, name])),
    ...{
      run: "",
      secret: "s",
      bin: Buffer.from([0, 255, 13, 10]),
      file: "f",
      "folder/x": "x",
      "real/x": "r",
      empty: "",
    },
  });
  const notUtf8 = Buffer.from(`${dir}/\xff`, "latin1");
  if (process.platform === "linux") fs.writeFileSync(notUtf8, "raw");
  fs.symlinkSync("file", join(dir, "link"));
  fs.chmodSync(join(dir, "secret"), 0o600);
  const changed = await roundTrip(dir, () => {
    for (const name of [...odd, "file", "link", "folder", "empty"])
      fs.rmSync(join(dir, name), { recursive: true });
    if (process.platform === "linux") fs.rmSync(notUtf8);
    fs.chmodSync(join(dir, "run"), 0o755);
    fs.symlinkSync("real", join(dir, "folder"));
    writeFiles(dir, { secret: "t", bin: "text", "file/deep/y": "y", link: "plain" });
  });
  expect(changed).toEqual(
    expect.arrayContaining(["modified run", "modified link", "added folder", "deleted a\nb"]),
  );
});

test("bytes come back exactly under autocrlf and filters, and no filter or hook runs", async () => {
  const dir = repositoryWith({ ".gitattributes": "*.r filter=rot\n" });
  const ran = join(scratchFolder(), "ran");
  git(dir, "config", "core.autocrlf", "true");
  git(dir, "config", "filter.rot.clean", `touch ${ran}; tr a-z n-za-m`);
  const files = { crlf: "a\r\nb\r\n", lf: "a\nb\n", mixed: "a\r\nb\n", "x.r": "hello\n" };
  writeFiles(dir, files);
  age(dir, ...Object.keys(files));
  commitAll(dir);
  fs.rmSync(ran);
  fs.writeFileSync(join(dir, ".git/hooks/post-index-change"), `#!/bin/sh\ntouch ${ran}\n`, {
    mode: 0o755,
  });
  git(dir, "config", "core.fsmonitor", join(dir, ".git/hooks/post-index-change"));
  const changed = await roundTrip(dir, () =>
    writeFiles(dir, { crlf: "a\nb\n", lf: "", mixed: "", "x.r": "" }),
  );
  expect(changed).toHaveLength(4);
  expect(fs.existsSync(ran)).toBe(false);
});

test("the user's repository is not written to", async () => {
  const dir = repositoryWith({ a: "1", b: "2" });
  age(dir, "a", "b");
  for (const name of Object.keys(contentsOf(join(dir, ".git"))))
    fs.utimesSync(join(dir, ".git", name), 2e9, 2e9);
  const original = contentsOf(join(dir, ".git"), { times: true });
  await roundTrip(dir, () => writeFiles(dir, { a: "2", c: "1" }));
  expect(contentsOf(join(dir, ".git"), { times: true })).toEqual(original);
});

test("a turn can be shown and restored after git has dropped the old content", async () => {
  const dir = repositoryWith({ "src/a": "old\n" });
  age(dir, "src/a");
  const [before, after] = await around(dir, () => writeFiles(dir, { "src/a": "new\n" }));
  git(dir, "commit", "-qa", "--amend", "-m", "Rewritten");
  git(dir, "reflog", "expire", "--expire=now", "--all");
  git(dir, "gc", "-q", "--prune=now");
  expect((await diff(before, after, env)).patch).toContain("-old\n+new\n");
  await restore(before, after, env);
  expect(fs.readFileSync(join(dir, "src/a"), "utf8")).toBe("old\n");
});

test("content that was pruned within the turn gets a clear refusal", async () => {
  const dir = repositoryWith({ a: "old\n" });
  age(dir, "a");
  const [before, after] = await around(dir, () => {
    fs.rmSync(join(dir, ".git"), { recursive: true });
    git(dir, "init", "-q");
    writeFiles(dir, { a: "new\n" });
  });
  await expect(restore(before, after, env)).rejects.toThrow("earlier content of a is gone");
});

test.each([
  ["an edit", { a: "later" }, "a"],
  ["a file where a deleted one was", { "d/gone": "later" }, "d/gone"],
  ["a folder where a deleted file was", { "d/gone/x": "later" }, "d/gone/x"],
  ["a file where a deleted folder was", { d: "later" }, "d"],
])("a restore changes nothing after %s", async (_, later, named) => {
  const dir = repositoryWith({ a: "1", b: "1", "d/gone": "1" });
  const [before, after] = await around(dir, () => {
    writeFiles(dir, { a: "2", b: "2", added: "2" });
    fs.rmSync(join(dir, "d"), { recursive: true });
  });
  writeFiles(dir, later);
  const state = filesOf(dir);
  await expect(restore(before, after, env)).rejects.toThrow(`later changes to ${named}.`);
  expect(filesOf(dir)).toEqual(state);
});

test("later changes to other files stay, and restoring twice is harmless", async () => {
  const dir = repositoryWith({ a: "1", b: "1" });
  const [before, after] = await around(dir, () => writeFiles(dir, { a: "2" }));
  writeFiles(dir, { b: "later" });
  expect([await restore(before, after, env), await restore(before, after, env)]).toEqual([
    ["a"],
    [],
  ]);
  expect(fs.readFileSync(join(dir, "b"), "utf8")).toBe("later");
});

test("changing .gitignore does not make files look added or deleted", async () => {
  const dir = repositoryWith({ ".gitignore": ".env\nbuild/\n", ".env": "KEY=1", "build/out": "" });
  writeFiles(dir, { notes: "mine" });
  const change = () => writeFiles(dir, { ".gitignore": "notes\n" });
  expect(await roundTrip(dir, change)).toEqual(["modified .gitignore"]);
  expect((await diff(...(await around(dir, change)), env)).patch).not.toContain("KEY");
});

test("large untracked files and nested repositories are named as skipped, and left alone", async () => {
  const dir = repositoryWith({ a: "1" });
  const large = Buffer.alloc(SNAPSHOT_LIMITS.untrackedFileBytes + 1);
  writeFiles(dir, { shrinks: large, grows: "small", "clone/x": "" });
  git(join(dir, "clone"), "init", "-q");
  const [before, after] = await around(dir, () =>
    writeFiles(dir, { shrinks: "small", grows: large }),
  );
  const result = await diff(before, after, env);
  expect(result).toMatchObject({ files: [], patch: "" });
  expect(result.skipped.map(({ path, reason }) => `${path} ${reason}`).sort()).toEqual([
    "clone/ nested_repository",
    "grows too_large",
    "shrinks too_large",
  ]);
  expect(await restore(before, after, env)).toEqual([]);
});

test.each([
  [
    "no commit",
    (dir) => [fs.rmSync(join(dir, ".git"), { recursive: true }), git(dir, "init", "-q")],
  ],
  ["a split index", (dir) => git(dir, "update-index", "--split-index")],
  ["a file assumed unchanged", (dir) => git(dir, "update-index", "--assume-unchanged", "sub/a")],
  ["a sparse checkout", (dir) => git(dir, "sparse-checkout", "set", "--sparse-index", "sub")],
  [
    "a merge conflict",
    (dir) => {
      writeFiles(dir, { "sub/a": "stashed" });
      git(dir, "stash", "-q");
      writeFiles(dir, { "sub/a": "committed" });
      commitAll(dir);
      expect(() => git(dir, "stash", "pop")).toThrow();
    },
  ],
])("a session in a subfolder of a repository with %s", async (_, prepare) => {
  const dir = repositoryWith({ "sub/a": "1", "other/b": "1", top: "1" });
  prepare(dir);
  const changed = await roundTrip(
    dir,
    () => writeFiles(dir, { "sub/a": "2", top: "2" }),
    join(dir, "sub"),
  );
  expect(changed).toEqual(["modified sub/a", "modified top"]);
});

test("worktrees, submodules and SHA-256 repositories work", async () => {
  const main = join(scratchFolder(), "main: one");
  fs.renameSync(repositoryWith({ a: "1" }, "--object-format=sha256"), main);
  const tree = join(scratchFolder(), "tree");
  git(main, "worktree", "add", "-q", "--detach", tree);
  age(tree, "a");
  expect(await roundTrip(tree, () => writeFiles(tree, { a: "2" }))).toEqual(["modified a"]);

  const outer = repositoryWith({ a: "1" });
  git(outer, "submodule", "add", "-q", repositoryWith({ b: "1" }), "lib");
  const changed = await roundTrip(outer, () => writeFiles(outer, { "lib/b": "2", "lib/c": "2" }));
  expect(changed).toEqual(["modified lib/b", "added lib/c"]);
});

test("a folder crowded with untracked files is skipped, except for its tracked ones", () => {
  const dir = scratchFolder({ "deps/tracked": "", "deps/0": "", new: "" });
  const crowd = Array.from(
    { length: SNAPSHOT_LIMITS.folderUntrackedFiles + 1 },
    (_, n) => `deps/${n}`,
  );
  expect(select(dir, [], ["deps/tracked", "new", ...crowd], new Set(["deps/tracked"]))).toEqual({
    record: ["deps/tracked", "new"],
    forget: [],
    unseen: crowd,
    skipped: [{ path: "deps/", reason: "too_many_files" }],
  });
});

test("chi's own state inside the repository is not recorded", async () => {
  const dir = repositoryWith({ a: "1" });
  const snapshot = () => take(dir, join(dir, "state/one"), env, [join(dir, "state")]);
  const before = await snapshot();
  writeFiles(dir, { "state/one/log": "x", "state/two/log": "x" });
  expect((await snapshot()).tree).toBe(before.tree);
});
