import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { distrustWorkTree, readGit, readGitBytes, runGit } from "../../api/workspace/git.ts";
import {
  commitAll,
  plainGitEnv as env,
  git,
  repositoryWith,
  scratchFolder,
  writeFiles,
} from "../support/folders.ts";

test.each([runGit, readGitBytes])("a failure has git's words and exit code (%#)", async (run) => {
  const cwd = scratchFolder();

  await expect(run(["log"], { cwd, env })).rejects.toMatchObject({
    exitCode: 128,
    message: expect.stringContaining("not a git repository"),
  });
  await expect(run(["log"], { cwd, env: { PATH: cwd } })).rejects.toMatchObject({ code: "ENOENT" });
});

test("long output is cut at the limit", async () => {
  const cwd = repositoryWith({ a: "x".repeat(500_000) });

  const output = await runGit(["cat-file", "blob", "HEAD:a"], { cwd, env, maxBytes: 3 });

  expect(output).toEqual({ bytes: Buffer.from("xxx"), cut: true });
});

test("a distrusted work tree starts no filter, its own or a nested repository's", async () => {
  const files = { ".gitattributes": "* filter=mark\n", a: "1" };
  const dir = repositoryWith(files);
  const nested = join(dir, "nested");
  const marks = scratchFolder();
  writeFiles(nested, files);
  git(nested, "init", "-q");
  commitAll(nested);
  writeFiles(dir, { ".gitmodules": '[submodule "n"]\npath = nested\nignore = none\n' });
  commitAll(dir);
  git(dir, "config", "filter.mark.clean", `touch ${marks}/outer; cat`);
  git(dir, "config", "filter.mark.required", "true");
  git(nested, "config", "filter.mark.clean", `touch ${marks}/inner; cat`);
  for (const folder of [dir, nested]) utimesSync(join(folder, "a"), 1e9, 1e9);
  const readMarks = () => ["outer", "inner"].filter((name) => existsSync(join(marks, name)));

  const careful = await distrustWorkTree({ gitDir: join(dir, ".git"), workTree: dir }, env);

  expect(await readGit(["status", "--porcelain"], { cwd: dir, env: careful })).toBe("");
  expect(readMarks()).toEqual([]);
  git(dir, "status");
  expect(readMarks()).toEqual(["outer", "inner"]);
});
