// Which sessions have a turn running in which checkout. Each keeps a file here meanwhile, so
// that a turn which starts need not read every session to find them.

import { existsSync, linkSync, mkdirSync, readdirSync, rmSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { errnoOf, ignoreMissing } from "../base/errors.ts";
import { sha256Hex } from "../base/hash.ts";
import type { SessionState } from "../session/state.ts";
import { isPassingFault } from "../store/durable.ts";
import { lockPath } from "../store/owner.ts";
import type { Store } from "../store/store.ts";
import { isBehind, loadSummary } from "../store/summary.ts";
import { findRepositoryCached } from "./repository.ts";

const WARNING =
  "Another session has a turn running in this checkout, so each may change the other's " +
  "files. --worktree (`worktree` in the API) gives a new session its own.";

/** This process's own turns, whose logs need not be read: by session, its prefix and its token. */
const ownTurns = new Map<string, { prefix: string; owner?: string }>();

/** A session that has been found in a checkout stays in it, so its next turn need not look. */
const knownPrefixes = new WeakMap<SessionState, string | undefined>();

/** The start of the name of each such file, or undefined where a worktree would be no help. */
function getPrefix(state: SessionState): string | undefined {
  if (state.setup.worktree || state.parentId) return undefined;

  const prefix = knownPrefixes.get(state) ?? findPrefix(state.dir);
  knownPrefixes.set(state, prefix);
  return prefix;
}

function findPrefix(dir: string): string | undefined {
  const root = findRepositoryCached(dir)?.root;
  return root && `${sha256Hex(root).slice(0, 16)}.`;
}

/** Records that the session's turn runs, until the returned function is called. */
export function registerTurn(store: Store, state: SessionState): (() => void) | undefined {
  const prefix = getPrefix(state);
  if (!prefix) return undefined;

  const path = join(store.stateDir, "running", prefix + state.id);
  try {
    // Only the name counts, and a link is much quicker to make than a file.
    linkWithFolder(lockPath(store.sessionDir(state.id)), path);
  } catch (error) {
    // Only a warning is lost.
    if (!isPassingFault(error) && errnoOf(error) !== "EEXIST") throw error;
  }

  ownTurns.set(state.id, { prefix, owner: state.setup.owner_token_id });
  return () => {
    forgetTurn(state);
    try {
      unlinkSync(path);
    } catch (error) {
      ignoreMissing(error);
    }
  };
}

function linkWithFolder(target: string, path: string): void {
  try {
    linkSync(target, path);
  } catch (error) {
    ignoreMissing(error);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    linkSync(target, path);
  }
}

/** Call it when a session leaves this process. Its turn may go on in another. */
export function forgetTurn({ id }: SessionState): void {
  ownTurns.delete(id);
}

/** Returns a warning if another session has a turn running in this one's checkout. */
export function getSharedFolderWarning(store: Store, state: SessionState): string | undefined {
  if (state.warnings.includes(WARNING)) return WARNING;

  const prefix = getPrefix(state);
  if (!prefix) return undefined;

  // A confined token learns nothing of other callers' sessions.
  const ownToken = state.setup.owner_token_id;

  try {
    for (const { owner } of listRunningTurns(store, prefix, state.id)) {
      if (ownToken === undefined || owner === ownToken) return WARNING;
    }
  } catch (error) {
    // A neighbour's log that cannot be read just now is no reason for this turn to fail.
    if (!isPassingFault(error)) throw error;
  }
  return undefined;
}

/** Those of this process come first, since the disk is read only as far as the caller goes. */
function* listRunningTurns(
  store: Store,
  prefix: string,
  exceptId: string,
): Generator<{ owner?: string }> {
  for (const [id, turn] of ownTurns) {
    if (turn.prefix === prefix && id !== exceptId) yield turn;
  }

  const folder = join(store.stateDir, "running");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const id = name.slice(prefix.length);
    if (!name.startsWith(prefix) || id === exceptId) continue;

    // A worker that was killed leaves its file.
    const summary = loadSummary(id, store.sessionDir(id), store.cachedView(id));
    if (!summary) {
      rmSync(join(folder, name), { force: true });
      continue;
    }

    // A turn is registered before its start is on disk.
    const isRunning = summary.session.turn_id !== undefined || isBehind(summary);
    if (isRunning) yield { owner: summary.session.owner_token_id };
  }
}
