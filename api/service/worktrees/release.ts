// What becomes of a worktree when one of its sessions is deleted.
import { Refusal } from "../../contract/refusal.ts";
import { withoutSecrets } from "../../models/secrets.ts";
import { loadSummary } from "../../store/summary.ts";
import { listOwnRecords } from "../../workspace/worktrees/leftovers.ts";
import { withWorktreeLock } from "../../workspace/worktrees/locks.ts";
import {
  findRecord,
  getSessionRecord,
  readRecord,
  type WorktreeRecord,
} from "../../workspace/worktrees/record.ts";
import { removeWorktree } from "../../workspace/worktrees/remove.ts";
import { findUnsavedWork } from "../../workspace/worktrees/unsaved-work.ts";
import type { Api } from "../api.ts";
import { listUsers } from "./users.ts";

/**
 * Calls `removeSession`, and then removes the session's worktree unless another session works in
 * it. Throws `unsaved_work` first, having changed nothing, if that would lose work.
 */
export function releaseWorktree(
  api: Api,
  { id, discardWork }: { id: string; discardWork: boolean },
  removeSession: () => Promise<void>,
): Promise<void> {
  const record = findWorktreeOf(api, id);
  if (!record) return removeSession();

  const env = withoutSecrets(api.env, api.config.latest());
  return withWorktreeLock(record, async () => {
    if (!(await isLastUse(api, record, [id]))) return removeSession();

    const work = discardWork ? [] : await findUnsavedWork(record, env);
    if (work.length > 0) throw createUnsavedWorkError(record, work);

    await removeSession();
    await removeWorktree(record, env, { discardCommits: discardWork });
  });
}

/** Removes the worktree that was made for a session, unless it holds work or has other users. */
export async function removeWorktreeIfUnchanged(
  api: Api,
  id: string,
  users: string[],
): Promise<void> {
  const record = findWorktreeOf(api, id);
  if (record?.sessionId !== id) return;

  const env = withoutSecrets(api.env, api.config.latest());
  await withWorktreeLock(record, async () => {
    if (!(await isLastUse(api, record, users))) return;
    if ((await findUnsavedWork(record, env)).length === 0) await removeWorktree(record, env);
  });
}

/** Whether deleting all of `going` would take the worktree of `id`, and work with it. */
export async function wouldLoseWork(api: Api, id: string, going: string[]): Promise<boolean> {
  const record = findWorktreeOf(api, id);
  if (!record || !(await isLastUse(api, record, going))) return false;

  const env = withoutSecrets(api.env, api.config.latest());
  return (await findUnsavedWork(record, env)).length > 0;
}

/** Also finds that of a session whose log is damaged or missing. */
function findWorktreeOf({ store, config }: Api, id: string): WorktreeRecord | undefined {
  const session = loadSummary(id, store.sessionDir(id), store.cachedView(id))?.session;
  if (session?.dir) return getSessionRecord(session) ?? findRecord(config.paths, session.dir);

  return listOwnRecords(config.paths).find(({ sessionId }) => sessionId === id);
}

async function isLastUse(api: Api, record: WorktreeRecord, going: string[]): Promise<boolean> {
  if (!readRecord(record)) return false;

  const users = await listUsers(api.workers.index, record);
  return users.every((id) => going.includes(id));
}

function createUnsavedWorkError({ path }: WorktreeRecord, work: string[]): Refusal {
  return new Refusal(
    "unsaved_work",
    `The session's worktree, ${path}, holds work that is nowhere else: ${work.join("; ")}. ` +
      "Commit and merge it, or give it up with --discard-work (`discard_work` in the API).",
  );
}
