import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../contract/refusal.ts";
import { checkAtRest } from "../session/busy.ts";
import { findOwner, OwnerLock } from "../store/owner.ts";
import { isOutOfRoom } from "../store/reserve.ts";
import type { Store } from "../store/store.ts";
import { loadSummary, type Summary } from "../store/summary.ts";
import { endLeftovers } from "../workspace/processes/running-commands.ts";
import { releaseGitPlaceholder } from "../workspace/sandbox/git-guard.ts";
import type { Api } from "./api.ts";
import { releaseSnapshots } from "./snapshot-cleanup.ts";
import { releaseWorktree, wouldLoseWork } from "./worktrees/release.ts";

const LOCK_ATTEMPTS = 100;
const LOCK_RETRY_MS = 20;
const DAY_MS = 86_400_000;

export interface PruneOptions {
  older_than_days?: number;
  /** How many of the newest sessions to keep. */
  keep?: number;
  dry_run?: boolean;
}

export interface Pruned {
  ids: string[];
  dry_run: boolean;
  /** The sessions that were kept for the work in their worktrees. */
  unsaved_work?: string[];
}

/**
 * Deletes a session that is not busy, even a damaged one. With `ifUnused`, a session to which
 * anything has happened since it was created is left alone. Without `discardWork`, it throws
 * `unsaved_work` rather than lose what is in the session's worktree.
 */
export async function removeSession(
  api: Api,
  id: string,
  options: { ifUnused?: boolean; discardWork?: boolean } = {},
): Promise<void> {
  await removeWithoutSnapshots(api, id, options);
  if (!options.ifUnused) await releaseDeletedSnapshots(api);
}

/** The sessions are gone either way, and `chi doctor` finds what a failure here leaves. */
function releaseDeletedSnapshots({ store, env, log }: Api): Promise<void> {
  return releaseSnapshots(store.stateDir, env).catch((error) =>
    log.warn({ err: error }, "cannot collect snapshots"),
  );
}

async function removeWithoutSnapshots(
  api: Api,
  id: string,
  { ifUnused = false, discardWork = false } = {},
): Promise<void> {
  const { store } = api;
  const lock = await takeLockFromWorker(api, id);

  try {
    if (ifUnused && store.view(id).state.cursor > 1) return;

    // No worker runs it now, and on a full disk none could end what its log shows as open.
    if (!isOutOfRoom(store.stateDir)) checkIdleOrUnreadable(store, id);

    await endLeftovers(store.sessionDir(id));
    releaseLeftPlaceholder(store, id);
    await releaseWorktree(api, { id, discardWork }, () => store.remove(id));
  } finally {
    lock.drop();
  }
}

/**
 * Deletes the sessions that are too old or too many, except archived ones, those in use and those
 * whose worktree holds work that is nowhere else.
 */
export async function pruneSessions(api: Api, options: PruneOptions): Promise<Pruned> {
  // In the config, as in the gem, 0 means no limit.
  const { retention_days, max_count } = api.config.get().session;
  const maxAgeDays = options.older_than_days ?? (retention_days || Infinity);
  const keep = options.keep ?? (max_count || Infinity);
  const { dry_run = false } = options;

  await api.workers.index.refresh();
  const cutoff = Date.now() - maxAgeDays * DAY_MS;
  const expired = [...api.workers.index.newestFirst()]
    .filter(({ session }) => !session.archived)
    .filter(({ session }, rank) => rank >= keep || Date.parse(session.updated_at) < cutoff)
    .filter((summary) => !isInUse(api.store, summary))
    .map(({ session }) => session.id);

  const ids: string[] = [];
  const unsaved: string[] = [];
  for (const id of expired) {
    if (await wouldLoseWork(api, id, expired)) {
      unsaved.push(id);
      continue;
    }

    if (!dry_run) await removeWithoutSnapshots(api, id);
    ids.push(id);
  }

  if (!dry_run) await releaseDeletedSnapshots(api);
  return { ids, dry_run, unsaved_work: unsaved.length > 0 ? unsaved : undefined };
}

/** A turn that a full disk keeps open would otherwise get a new worker as soon as it had none. */
export function takeLockFromWorker(api: Api, id: string): Promise<OwnerLock> {
  return api.workers.keepAsleep(id, () => releaseAndLock(api, id));
}

/** Another caller may wake the session between its release and the lock, hence the retries. */
async function releaseAndLock({ workers, store }: Api, id: string): Promise<OwnerLock> {
  for (let attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
    await workers.order(id, { type: "release" });

    const lock = OwnerLock.take(store.sessionDir(store.resolve(id)));
    if (lock) return lock;
    await sleep(LOCK_RETRY_MS);
  }
  throw new Refusal("busy", "The session keeps being woken. Stop it, then delete it.");
}

/** A sandbox that died with its worker leaves the `.git` that it put in a plain folder. */
function releaseLeftPlaceholder(store: Store, id: string): void {
  const sessionDir = store.sessionDir(id);
  const dir = loadSummary(id, sessionDir, store.cachedView(id))?.session.dir;
  if (dir) releaseGitPlaceholder(dir, sessionDir);
}

function checkIdleOrUnreadable(store: Store, id: string): void {
  try {
    checkAtRest(store.view(id).state);
  } catch (error) {
    const isUnreadable = error instanceof Refusal && ["damaged", "not_found"].includes(error.code);
    if (!isUnreadable) throw error;
  }
}

function isInUse(store: Store, { session, needs_worker }: Summary): boolean {
  if (needs_worker || session.question) return true;
  return findOwner(store.sessionDir(session.id)) !== undefined;
}
