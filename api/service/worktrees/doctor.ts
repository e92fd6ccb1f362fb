// Finds the worktrees that no session has, and removes those that hold no work.
import { existsSync, statSync } from "node:fs";
import type { Env } from "../../base/env.ts";
import type { Paths } from "../../config/paths.ts";
import type { Finding } from "../../store/doctor/finding.ts";
import { SessionIndex } from "../../store/session-index.ts";
import type { Store } from "../../store/store.ts";
import { removeAbandoned } from "../../workspace/worktrees/leftovers.ts";
import { tryWorktreeLock } from "../../workspace/worktrees/locks.ts";
import {
  getRecordFolder,
  hasMark,
  listWorktreePaths,
  readRecord,
  type WorktreeRecord,
} from "../../workspace/worktrees/record.ts";
import { removeFolder } from "../../workspace/worktrees/remove.ts";
import { findUnsavedWork } from "../../workspace/worktrees/unsaved-work.ts";
import { listUsers } from "./users.ts";

/** A record's folder is made a moment before the record. */
const ABANDONED_MS = 60_000;

interface Check {
  env: Env;
  index: SessionIndex;
  repair: boolean;
}

/** Skips a worktree that is being made or removed, and one of another state folder that exists. */
export async function checkWorktrees(
  store: Store,
  paths: Paths,
  env: Env,
  repair: boolean,
): Promise<Finding[]> {
  const check = { env, index: new SessionIndex(store), repair };
  const findings: (Finding | undefined)[] = [];

  for (const path of listWorktreePaths(paths)) {
    const record = readRecord({ path });

    if (!record) {
      findings.push(await checkUnrecorded(path, repair));
    } else if (record.stateDir === paths.state || !existsSync(record.stateDir)) {
      const adopted = { ...record, stateDir: paths.state };
      findings.push(await tryWorktreeLock(adopted, () => checkRecorded(adopted, check)));
    }
  }
  return findings.filter((finding) => finding !== undefined);
}

async function checkRecorded(
  record: WorktreeRecord,
  { env, index, repair }: Check,
): Promise<Finding | undefined> {
  const { path, repository } = record;
  if (!readRecord(record) || (await listUsers(index, record)).length > 0) return undefined;

  const cause = `${path}, a worktree of ${repository}, belongs to no session`;
  const work = hasMark(record, "ready") ? await findUnsavedWork(record, env) : [];
  if (work.length > 0) {
    const advice = "Start a session in it to go on, or to delete it with --discard-work.";
    const detail = `${cause}, and holds work that is nowhere else: ${work.join("; ")}. ${advice}`;
    return { code: "worktree", path, detail, status: "manual" };
  }

  if (repair) await removeAbandoned(record, env);
  const status = repair ? "repaired" : "repairable";
  return { code: "worktree", path, detail: `${cause}, and holds no work.`, status };
}

async function checkUnrecorded(path: string, repair: boolean): Promise<Finding | undefined> {
  if (existsSync(path)) {
    const detail = `chi has no record of ${path}. Save what you need from it, then remove it.`;
    return { code: "worktree", path, detail, status: "manual" };
  }

  const folder = getRecordFolder({ path });
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats || Date.now() - stats.mtimeMs < ABANDONED_MS) return undefined;

  if (repair) await removeFolder(folder);
  const detail = `${folder} was left by a process that was killed.`;
  return { code: "leftover", path: folder, detail, status: repair ? "repaired" : "repairable" };
}
