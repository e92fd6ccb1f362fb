// Clears away what killed processes left of worktrees that they were making or removing.

import type { Env } from "../../base/env.ts";
import { sha256Hex } from "../../base/hash.ts";
import type { Paths } from "../../config/paths.ts";
import { signalProcess, terminate } from "../processes/end-processes.ts";
import { processTable } from "../processes/process-table.ts";
import { type Owner, tryWorktreeLock } from "./locks.ts";
import { hasMark, listWorktreePaths, readRecord, type WorktreeRecord } from "./record.ts";
import { removeWorktree } from "./remove.ts";

const MARKER = "CHI_MAKES_WORKTREE";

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

/** Returns an environment by which the processes that make a worktree can be found. */
export function markProcesses(env: Env, owner: Owner): Env {
  return { ...env, [MARKER]: getMarkerValue(owner) };
}

function getMarkerValue({ stateDir, sessionId }: Owner): string {
  return sha256Hex(`${stateDir}\0${sessionId}`);
}

/** As `removeWorktree`, but first ends any git that outlived the process which was making it. */
export async function removeAbandoned(record: WorktreeRecord, env: Env): Promise<void> {
  await terminate({ findTargets: () => findMarkedProcesses(record), signal: signalProcess });
  await removeWorktree(record, env);
}

async function findMarkedProcesses(owner: Owner): Promise<number[]> {
  const marker = `${MARKER}=${getMarkerValue(owner)}`;
  const pids: number[] = [];

  for (const { pid } of await processTable.list()) {
    if ((await processTable.environment(pid)).includes(marker)) pids.push(pid);
  }
  return pids;
}
