import { renameSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { type GitCall, runGit } from "../../git.ts";
import { inWorktree } from "../git-calls.ts";
import { getGitDir, type WorktreeRecord } from "../record.ts";

/** Makes the index that the user's git sees match a commit. No file of the worktree changes. */
export async function resetRealIndex(
  record: WorktreeRecord,
  commit: string,
  env: Env,
): Promise<void> {
  const git = await inWorktree(record, env);
  const draft = join(getGitDir(record), "index.chi");

  await runGit(["read-tree", "--reset", `--index-output=${draft}`, commit], git);
  await markSubmodules({ ...git, env: { ...git.env, GIT_INDEX_FILE: draft } });
  renameSync(draft, join(getGitDir(record), "index"));
}

/**
 * Keeps git outside the sandbox out of the worktree's submodules. `git status` runs git in each one
 * that the index names, under a config that the sandbox may have written, unless it is told to
 * assume them unchanged.
 */
export async function markSubmodules(git: GitCall): Promise<void> {
  // A path need not be UTF-8, and Latin-1 keeps any bytes.
  const { bytes } = await runGit(["ls-files", "--stage", "-z"], git);
  const entries = bytes.toString("latin1").split("\0");
  const paths = entries.flatMap((entry) => /^160000 \w+ 0\t(.*)$/s.exec(entry)?.[1] ?? []);
  if (paths.length === 0) return;

  const input = Buffer.from(`${paths.join("\0")}\0`, "latin1");
  await runGit(["update-index", "--assume-unchanged", "-z", "--stdin"], { ...git, input });
}
