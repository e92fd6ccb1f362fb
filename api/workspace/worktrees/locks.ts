import { closeSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { lockFile, withLock } from "../../store/file-lock.ts";
import type { WorktreeRecord } from "./record.ts";

/** As long as the checkout of a very large repository may take. */
export const CHECKOUT_TIMEOUT_MS = 10 * 60_000;

/** Names a worktree, even before it has a path. */
export type Owner = Pick<WorktreeRecord, "stateDir" | "sessionId">;

/** Worktrees share 256 lock files, so that none has to be deleted while someone waits for it. */
function getLockPath({ stateDir, sessionId }: Owner): string {
  return join(stateDir, "worktree-locks", sessionId.slice(0, 2));
}

/** Runs `work` while nothing else makes, joins or removes this worktree. Calls must not nest. */
export function withWorktreeLock<T>(owner: Owner, work: () => Promise<T>): Promise<T> {
  return withLock(getLockPath(owner), work, CHECKOUT_TIMEOUT_MS);
}

/** As `withWorktreeLock`, but returns undefined at once if the lock is held. */
export async function tryWorktreeLock<T>(
  owner: Owner,
  work: () => Promise<T>,
): Promise<T | undefined> {
  const path = getLockPath(owner);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });

  const fd = lockFile(path);
  if (fd === undefined) return undefined;
  try {
    return await work();
  } finally {
    closeSync(fd);
  }
}

/**
 * Guards the short steps that change a repository's branches and its list of worktrees. git fails
 * when it reads an entry of that list that another git is still writing.
 */
export function withRepositoryLock<T>({ stateDir }: Owner, work: () => Promise<T>): Promise<T> {
  return withLock(join(stateDir, "worktree-locks", "repositories"), work, CHECKOUT_TIMEOUT_MS);
}
