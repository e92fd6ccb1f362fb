// A sandbox never writes to the user's `.git`. It gets a git folder of its own in the worktree's
// record, which borrows the user's objects, and chi carries the session's branch between the two.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { readIfPresent, replaceFile, replaceFileAsync } from "../../../store/durable.ts";
import { getRecordFolder, type WorktreeRecord } from "../record.ts";

/** Object ids by the full name of a ref. */
export type Refs = Record<string, string>;

/** What chi knows of a private git folder. No sandbox can read or write it. */
const SyncState = z.object({
  /** The commit at which the session's branch was last the same on both sides. */
  agreed: z.string(),
  /** The user's other refs, as the sandbox was last given them. */
  given: z.record(z.string(), z.string()),
});
export type SyncState = z.infer<typeof SyncState>;

/** The sandbox writes here, so chi runs no git on it and reads it only as plain files. */
export function getPrivateGitDir(record: WorktreeRecord): string {
  return join(getRecordFolder(record), "git");
}

/** chi writes here, and the sandbox reads. */
export function getSharedFolder(record: WorktreeRecord): string {
  return join(getRecordFolder(record), "shared");
}

export function hasPrivateGit(record: WorktreeRecord): boolean {
  return existsSync(getPrivateGitDir(record));
}

export function getBranchRef({ branch }: WorktreeRecord): string {
  return `refs/heads/${branch}`;
}

export function readSyncState(record: WorktreeRecord): SyncState {
  const text = readIfPresent(join(getRecordFolder(record), "sync.json"));
  return SyncState.parse(JSON.parse(text ?? "null"));
}

export async function saveSyncState(record: WorktreeRecord, state: SyncState): Promise<void> {
  await replaceFileAsync(join(getRecordFolder(record), "sync.json"), JSON.stringify(state));
}

/** Returns where a sandboxed session's branch was when a turn ended, which a fork starts from. */
export function readCommitAtTurn(record: WorktreeRecord, turnId: string): string | undefined {
  return readIfPresent(getTurnPath(record, turnId));
}

export function saveCommitAtTurn(record: WorktreeRecord, turnId: string, commit: string): void {
  replaceFile(getTurnPath(record, turnId), commit, { sync: false });
}

function getTurnPath(record: WorktreeRecord, turnId: string): string {
  return join(getRecordFolder(record), "turns", basename(turnId));
}
