import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SNAPSHOT_LIMITS } from "../../api/workspace/snapshots/record-file.ts";
import {
  commitAll,
  contentsOf,
  git,
  repositoryWith,
  scratchFolder,
  writeFiles,
} from "../support/folders.ts";
import { createOwner, diff, measureFolder, recordTurn, rollBack } from "../support/snapshots.ts";

const filesOf = (dir) => contentsOf(dir, { skip: [".git"] });

/** Makes a change, checks that a rollback undoes it exactly, and returns "status path" for each file. */
async function roundTrip(root, change, dir = root) {
  const original = filesOf(root);
  const turn = await recordTurn(createOwner(dir), change);
  const { files } = await diff(turn);

  expect((await rollBack(turn)).changed).toEqual(files.map((file) => file.path).sort());
  expect(filesOf(root)).toEqual(original);
  return files.map((file) => `${file.status} ${file.path}`);
}

const around = (dir, change) => recordTurn(createOwner(dir), change);

/** Makes git trust its index for these files, as it does for any file not written in the index's own second. */
function age(dir, ...names) {
  for (const name of names) fs.utimesSync(join(dir, name), 1e9, 1e9);
  git(dir, "add", "-A");
}

test("a diff lists tracked and untracked changes with counts, and leaves out ignored files and earlier edits", async () => {
  const dir = repositoryWith({
    ".gitignore": "*.log\n",
    a: "1\n2\n",
    gone: "x\n",
    earlier: "x\n",
    "logs/a.log": "",
  });
  writeFiles(dir, { earlier: "y\n" });
  const turn = await around(dir, () => {
    writeFiles(dir, {
      a: "1\nzwei\n3\n",
      "logs/new é": "n\n",
      "b.log": "",
      image: Buffer.from([0, 1]),
    });
    fs.rmSync(join(dir, "gone"));
  });
  const result = await diff(turn);
  expect(result.files).toEqual([
    { path: "a", status: "modified", additions: 2, deletions: 1, binary: false },
    { path: "gone", status: "deleted", additions: 0, deletions: 1, binary: false },
    { path: "image", status: "added", additions: 0, deletions: 0, binary: true },
    { path: "logs/new é", status: "added", additions: 1, deletions: 0, binary: false },
  ]);
  expect(result.patch).toContain("--- a/a\n+++ b/a\n@@ -1,2 +1,3 @@\n 1\n-2\n+zwei\n+3\n");
  const short = await diff(turn, 100);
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
  const turn = await around(dir, () => writeFiles(dir, { "src/a": "new\n" }));
  git(dir, "commit", "-qa", "--amend", "-m", "Rewritten");
  git(dir, "reflog", "expire", "--expire=now", "--all");
  git(dir, "gc", "-q", "--prune=now");
  expect((await diff(turn)).patch).toContain("-old\n+new\n");
  await rollBack(turn);
  expect(fs.readFileSync(join(dir, "src/a"), "utf8")).toBe("old\n");
});

test("content that was pruned within the turn gets a clear refusal", async () => {
  const dir = repositoryWith({ a: "old\n" });
  age(dir, "a");
  const turn = await around(dir, () => {
    fs.rmSync(join(dir, ".git"), { recursive: true });
    git(dir, "init", "-q");
    writeFiles(dir, { a: "new\n" });
  });
  expect(await rollBack(turn)).toMatchObject({ lost: ["a"], changed: [] });
  expect((await diff(turn)).skipped).toEqual([{ path: "a", reason: "content_gone" }]);
});

test.each([
  ["an edit", { a: "later" }, "a"],
  ["a file where a deleted one was", { "d/gone": "later" }, "d/gone"],
  ["a folder where a deleted file was", { "d/gone/x": "later" }, "d/gone/x"],
  ["a file where a deleted folder was", { d: "later" }, "d"],
])("a restore changes nothing after %s", async (_, later, named) => {
  const dir = repositoryWith({ a: "1", b: "1", "d/gone": "1" });
  const turn = await around(dir, () => {
    writeFiles(dir, { a: "2", b: "2", added: "2" });
    fs.rmSync(join(dir, "d"), { recursive: true });
  });
  writeFiles(dir, later);
  const state = filesOf(dir);
  expect((await rollBack(turn)).conflicts).toEqual([named]);
  expect(filesOf(dir)).toEqual(state);
});

test("later changes to other files stay, and restoring twice is harmless", async () => {
  const dir = repositoryWith({ a: "1", b: "1" });
  const turn = await around(dir, () => writeFiles(dir, { a: "2" }));
  writeFiles(dir, { b: "later" });
  expect([(await rollBack(turn)).changed, (await rollBack(turn)).changed]).toEqual([["a"], []]);
  expect(fs.readFileSync(join(dir, "b"), "utf8")).toBe("later");
});

test("changing .gitignore does not make files look added or deleted", async () => {
  const dir = repositoryWith({ ".gitignore": ".env\nbuild/\n", ".env": "KEY=1", "build/out": "" });
  writeFiles(dir, { notes: "mine" });
  const change = () => writeFiles(dir, { ".gitignore": "notes\n" });
  expect(await roundTrip(dir, change)).toEqual(["modified .gitignore"]);
  expect((await diff(await around(dir, change))).patch).not.toContain("KEY");
});

test("large untracked files and nested repositories are named as skipped, and left alone", async () => {
  const dir = repositoryWith({ a: "1" });
  const large = Buffer.alloc(SNAPSHOT_LIMITS.untrackedFileBytes + 1);
  writeFiles(dir, { shrinks: large, grows: "small", "clone/x": "" });
  git(join(dir, "clone"), "init", "-q");
  const turn = await around(dir, () => writeFiles(dir, { shrinks: "small", grows: large }));
  const result = await diff(turn);
  expect(result).toMatchObject({ files: [], patch: "" });
  expect(result.skipped.map(({ path, reason }) => `${path} ${reason}`).sort()).toEqual([
    "clone/ nested_repository",
    "grows too_large",
    "shrinks too_large",
  ]);
  expect((await rollBack(turn)).changed).toEqual([]);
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

test("a folder crowded with untracked files is skipped, except for its tracked ones", async () => {
  const dir = repositoryWith({ "deps/tracked": "1" });

  const turn = await around(dir, () => {
    writeFiles(dir, { "deps/tracked": "2", new: "" });
    for (let n = 0; n <= SNAPSHOT_LIMITS.folderUntrackedFiles; n++) {
      fs.linkSync(join(dir, "new"), join(dir, `deps/${n}`));
    }
  });

  expect(await diff(turn)).toMatchObject({
    files: [{ path: "deps/tracked" }, { path: "new" }],
    skipped: [{ path: "deps/", reason: "too_many_files" }],
  });
});

test("chi's own state inside the repository is not recorded", async () => {
  const dir = repositoryWith({ a: "1" });
  const owner = createOwner(dir, { stateDir: join(dir, "state") });

  const turn = await recordTurn(owner, () => writeFiles(dir, { "state/two/log": "x" }));

  expect(turn.list).toEqual({ changes: [], others: [], skipped: [] });
});

test("sessions and worktrees share one copy of an untracked file, and none of a tracked one", async () => {
  const untracked = randomBytes(1_000_000);
  const crlf = `${randomBytes(1_000_000).toString("hex")}\r\n`;
  const dir = repositoryWith({
    ".gitattributes": "*.bat eol=crlf",
    "a.bat": crlf,
    b: randomBytes(1e6),
  });
  const tree = join(scratchFolder(), "tree");
  git(dir, "worktree", "add", "-q", "--detach", tree);
  const stateDir = scratchFolder();
  for (const folder of [dir, tree]) writeFiles(folder, { untracked });

  await Promise.all(
    [dir, dir, tree].map((folder) => recordTurn(createOwner(folder, { stateDir }), () => {})),
  );
  writeFiles(dir, { committed: randomBytes(1e6) });
  git(dir, "add", "committed");
  await recordTurn(createOwner(dir, { stateDir }), () => {});

  expect(measureFolder(stateDir)).toBeGreaterThan(1_000_000);
  expect(measureFolder(stateDir)).toBeLessThan(1_100_000);
});

test("a file under Git LFS is not copied until it changes, and then comes back from LFS", async () => {
  const dir = repositoryWith({ ".gitattributes": "*.bin filter=lfs\n" });
  const pointer = 'printf "version 1\\noid sha256:%s\\n" $(sha256sum | cut -c1-64)';
  git(dir, "config", "filter.lfs.clean", pointer);
  const kept = randomBytes(500_000);
  const oid = createHash("sha256").update(kept).digest("hex");
  const inLfs = `.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`;
  writeFiles(dir, { "kept.bin": kept, "pruned.bin": randomBytes(500_000), [inLfs]: kept });
  commitAll(dir);
  const owner = createOwner(dir);

  await recordTurn(owner, () => {});
  expect(measureFolder(owner.stateDir)).toBeLessThan(100_000);

  const turn = await recordTurn(owner, () => writeFiles(dir, { "kept.bin": "", "pruned.bin": "" }));
  expect((await rollBack(turn)).changed).toEqual(["kept.bin"]);
  expect(fs.readFileSync(join(dir, "kept.bin")).equals(kept)).toBe(true);
  expect(turn.list.skipped).toEqual([{ path: "pruned.bin", reason: "filtered" }]);
});

test("a commit and a checkout within the turn count only by what they do to the files", async () => {
  const dir = repositoryWith({ a: "1", b: "1" });
  writeFiles(dir, { dirty: "mine" });
  const owner = createOwner(dir);

  const turn = await recordTurn(owner, async () => {
    writeFiles(dir, { a: "2" });
    commitAll(dir);
    // Another session's turn follows the new commit.
    await recordTurn(createOwner(dir, { stateDir: owner.stateDir }), () => {});
  });

  expect((await diff(turn)).files).toMatchObject([{ path: "a", status: "modified" }]);
});

test("a rename is two entries, and an untracked secret is named but not shown", async () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n`;
  const dir = repositoryWith({ old: "text\n", "test/.env": "TRACKED=1\n" });
  writeFiles(dir, { ".env": "KEY=old\n" });

  const turn = await around(dir, () => {
    fs.renameSync(join(dir, "old"), join(dir, "new"));
    writeFiles(dir, { ".env": "KEY=new\n", deploy: key, "test/.env": "TRACKED=2\n" });
  });

  const { files, patch, skipped } = await diff(turn);
  expect(files.map(({ path, renamed_from }) => [path, renamed_from])).toEqual([
    [".env", undefined],
    ["deploy", undefined],
    ["new", "old"],
    ["old", undefined],
    ["test/.env", undefined],
  ]);
  expect(skipped.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    ".env secret",
    "deploy secret",
  ]);
  expect(patch).toContain("+TRACKED=2");
  expect(patch).not.toContain("KEY");
  expect((await rollBack(turn)).changed).toContain(".env");
});

test("nothing is read or written through a link, even while it is swapped for a folder", async () => {
  const outside = scratchFolder({ f0: "outside", other: "outside" });
  const files = Object.fromEntries([0, 1, 2, 3].map((n) => [`d/f${n}`, "inside"]));
  const dir = repositoryWith(files);
  fs.symlinkSync(outside, join(dir, "link"));
  const owner = createOwner(dir);
  const deletion = await recordTurn(owner, () => {
    for (const path of Object.keys(files)) fs.rmSync(join(dir, path));
  });
  const original = contentsOf(outside, { times: true });
  const swap = `const { renameSync } = require("fs");
    console.log();
    for (;;) for (const [from, to] of [["d", "held"], ["link", "d"], ["d", "link"], ["held", "d"]])
      try { renameSync(from, to); } catch {}`;
  const swapper = spawn(process.execPath, ["-e", swap], { cwd: dir });
  onTestFinished(() => void swapper.kill("SIGKILL"));
  await once(swapper.stdout, "data");

  const recorded = [];
  for (let round = 0; round < 15; round++) {
    // Either may fail on a folder that has just gone.
    const [turn] = await Promise.allSettled([recordTurn(owner, () => {}), rollBack(deletion)]);
    if (turn.status === "fulfilled") recorded.push(...turn.value.snapshot.files);
  }
  swapper.kill("SIGKILL");
  await once(swapper, "exit");

  const outsideId = createHash("sha1").update("blob 7\0outside").digest("hex");
  expect(recorded.length).toBeGreaterThan(0);
  expect(recorded.map(({ entry }) => entry?.id)).not.toContain(outsideId);
  expect(contentsOf(outside, { times: true })).toEqual(original);
});

test("a sandboxed session's snapshots hold only its folder, and no repository that it names", async () => {
  const other = repositoryWith({ private: "another project" });
  const dir = repositoryWith({ top: "1", "sub/a": "1" });
  git(dir, "submodule", "add", "-q", repositoryWith({ b: "1" }), "sub/lib");
  writeFiles(dir, { "sub/lib/.git": `gitdir: ${other}/.git\n` });
  const policy = { mayRead: () => true, mayWrite: (path) => path.startsWith(join(dir, "sub")) };
  const owner = createOwner(join(dir, "sub"), { sandbox: { folder: join(dir, "sub"), policy } });

  const turn = await recordTurn(owner, () => writeFiles(dir, { top: "2", "sub/a": "2" }));

  expect(turn.snapshot.files.map(({ path }) => path)).toEqual(["sub/a"]);
  expect(turn.snapshot.borrowed).toEqual([join(dir, ".git/objects")]);
});
