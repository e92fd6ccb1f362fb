// Which sessions have a turn running in which checkout. Each keeps an empty file here meanwhile, so
// that a turn which starts need not read every session to find them.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SessionState } from "../session/state.ts";
import { isDiskFull } from "../store/durable.ts";
import type { Store } from "../store/store.ts";
import { loadSummary } from "../store/summary.ts";
import { findRepository } from "./repository.ts";

/** The start of the name of each such file, or undefined where a worktree would be no help. */
function getPrefix({ dir, setup, parentId }: SessionState): string | undefined {
  if (setup.worktree || parentId) return undefined;

  const root = findRepository(dir)?.root;
  return root && `${createHash("sha256").update(root).digest("hex").slice(0, 16)}.`;
}

/** Records that the session's turn runs, until the returned function is called. */
export function registerTurn(store: Store, state: SessionState): (() => void) | undefined {
  const prefix = getPrefix(state);
  if (!prefix) return undefined;

  const path = join(store.stateDir, "running", prefix + state.id);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, "");
  } catch (error) {
    // Only a warning is lost.
    if (!isDiskFull(error)) throw error;
  }
  return () => rmSync(path, { force: true });
}

/** Returns a warning if another session has a turn running in this one's checkout. */
export function getSharedFolderWarning(store: Store, state: SessionState): string | undefined {
  const prefix = getPrefix(state);
  const folder = join(store.stateDir, "running");
  if (!prefix || !existsSync(folder)) return undefined;

  for (const name of readdirSync(folder)) {
    const id = name.slice(prefix.length);
    if (!name.startsWith(prefix) || id === state.id) continue;

    // A worker that was killed leaves its file.
    const other = loadSummary(id, store.sessionDir(id), store.cachedView(id))?.session;
    if (!other) rmSync(join(folder, name), { force: true });
    if (other?.turn_id === undefined) continue;

    // A confined token learns nothing of other callers' sessions.
    const owner = state.setup.owner_token_id;
    if (owner !== undefined && other.owner_token_id !== owner) continue;

    return (
      "Another session has a turn running in this checkout, so each may change the other's " +
      "files. --worktree (`worktree` in the API) gives a new session its own."
    );
  }
  return undefined;
}
