// Clears away what killed processes left of worktrees that they were making or removing.
import type { Env } from "../../base/env.ts";
import type { Paths } from "../../config/paths.ts";
import { tryWorktreeLock } from "./locks.ts";
import { hasMark, listWorktreePaths, readRecord, type WorktreeRecord } from "./record.ts";
import { removeWorktree } from "./remove.ts";

/** Lists the records of this state folder's worktrees. Several may share one data folder. */
export function listOwnRecords(
  paths: Paths,
  isWanted: (path: string) => boolean = () => true,
): WorktreeRecord[] {
  return listWorktreePaths(paths)
    .filter(isWanted)
    .flatMap((path) => readRecord({ path }) ?? [])
    .filter(({ stateDir }) => stateDir === paths.state);
}

/** Removes the unfinished worktrees that no process is at work on. Each may hold a branch. */
export async function removeUnfinished(paths: Paths, env: Env): Promise<void> {
  for (const record of listOwnRecords(paths, (path) => !hasMark({ path }, "ready"))) {
    await tryWorktreeLock(record, async () => {
      if (readRecord(record) && !hasMark(record, "ready")) await removeWorktree(record, env);
    });
  }
}
