// Clears away what killed processes left of worktrees that they were making or removing.
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../../base/env.ts";
import { hasErrorCode } from "../../base/errors.ts";
import type { Paths } from "../../config/paths.ts";
import { processTable } from "../processes/process-table.ts";
import { tryWorktreeLock } from "./locks.ts";
import { hasMark, listWorktreePaths, readRecord, type WorktreeRecord } from "./record.ts";
import { removeWorktree } from "./remove.ts";

const MARKER = "CHI_MAKES_WORKTREE";
const EXIT_POLL_MS = 50;
const MAX_ROUNDS = 100;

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
      if (readRecord(record) && !hasMark(record, "ready")) await removeAbandoned(record, env);
    });
  }
}

/** Returns an environment by which the processes that make a session's worktree can be found. */
export function markProcesses(env: Env, sessionId: string): Env {
  return { ...env, [MARKER]: sessionId };
}

/** As `removeWorktree`, but first ends any git that outlived the process which was making it. */
export async function removeAbandoned(record: WorktreeRecord, env: Env): Promise<void> {
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const pids = await findMarkedProcesses(record.sessionId);
    if (pids.length === 0) break;

    for (const pid of pids) terminate(pid);
    await sleep(EXIT_POLL_MS);
  }
  await removeWorktree(record, env);
}

async function findMarkedProcesses(sessionId: string): Promise<number[]> {
  const pids: number[] = [];

  for (const { pid } of await processTable.list()) {
    if ((await processTable.environment(pid)).includes(`${MARKER}=${sessionId}`)) pids.push(pid);
  }
  return pids;
}

/** On SIGTERM git removes its lock files, which would otherwise block the branch. */
function terminate(pid: number): void {
  try {
    process.kill(pid, "SIGTERM");
  } catch (error) {
    if (!hasErrorCode(error, "ESRCH")) throw error;
  }
}
