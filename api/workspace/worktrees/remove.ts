import { existsSync } from "node:fs";
import { chmod, readdir, rm, rmdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { hasErrorCode } from "../../base/errors.ts";
import { readIfPresent } from "../../store/durable.ts";
import { runGit } from "../git.ts";
import { findBranch, inGitDir } from "./git-calls.ts";
import { withRepositoryLock } from "./locks.ts";
import { clearMark, getGitDir, getRecordFolder, type WorktreeRecord } from "./record.ts";
import { countUnsavedCommits } from "./unsaved-work.ts";

/**
 * Deletes a worktree with all that is in it, and the branch if chi made that. A branch with commits
 * that no other ref has goes only with `discardCommits`. The caller holds the worktree's lock.
 *
 * It can be repeated after a kill. `git worktree remove` cannot, and it runs git in submodules.
 */
export async function removeWorktree(
  record: WorktreeRecord,
  env: Env,
  { discardCommits = false } = {},
): Promise<void> {
  clearMark(record, "ready");
  await removeFolder(record.path);

  if (existsSync(join(record.common, "HEAD"))) {
    await withRepositoryLock(record, async () => {
      if (!hasBeenMoved(record)) await removeFolder(getGitDir(record));
      await removeIfEmpty(dirname(getGitDir(record)));
      if (record.ownsBranch) await deleteBranch(record, env, discardCommits);
    });
  }
  await removeFolder(getRecordFolder(record));
}

/** After `git worktree move` the worktree is the user's, and still needs its git folder. */
function hasBeenMoved(record: WorktreeRecord): boolean {
  const gitDir = getGitDir(record);
  const dotGit = readIfPresent(join(gitDir, "gitdir"))?.trim();
  return Boolean(dotGit && existsSync(resolve(gitDir, dotGit)));
}

async function deleteBranch(record: WorktreeRecord, env: Env, force: boolean): Promise<void> {
  const git = inGitDir(record.common, env);
  const branch = await findBranch(record.branch, git);
  if (!branch || branch.usedBy) return;

  // Asked again under the lock: the ref that also had its commits may have just been deleted.
  if (!force && (await countUnsavedCommits(record, [branch.commit], env)) > 0) return;
  await runGit(["update-ref", "-d", `refs/heads/${record.branch}`, branch.commit], git);
}

/** Also removes folders that are read-only, as those of Go's module cache are. */
export async function removeFolder(path: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 5 };

  try {
    await rm(path, options);
  } catch (error) {
    if (!hasErrorCode(error, "EACCES")) throw error;

    await makeWritable(path);
    await rm(path, options);
  }
}

async function makeWritable(folder: string): Promise<void> {
  try {
    await chmod(folder, 0o700);
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
    }
  } catch (error) {
    // The `rm` that failed goes on with the folder's other entries.
    if (!hasErrorCode(error, "ENOENT")) throw error;
  }
}

async function removeIfEmpty(folder: string): Promise<void> {
  try {
    await rmdir(folder);
  } catch (error) {
    if (!hasErrorCode(error, "ENOENT", "ENOTEMPTY", "EEXIST")) throw error;
  }
}
