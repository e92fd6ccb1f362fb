import { closeSync } from "node:fs";
import { join } from "node:path";
import type { LiveSession } from "../../engine/feature.ts";
import { lockFile } from "../../store/file-lock.ts";
import { findOwner } from "../../store/owner.ts";
import type { Store } from "../../store/store.ts";
import type { Summary } from "../../store/summary.ts";

/** How often the other sessions are checked for a turn that has started. */
const POLL_MS = 100;

/**
 * Runs `work` if no session of the store has a turn running, and aborts it when one starts, so that
 * it never makes a person wait for the model. One such job runs at a time in the whole store.
 * Returns false if the work had to give way.
 */
export async function runWhileQuiet(
  session: LiveSession,
  work: (signal: AbortSignal) => Promise<unknown>,
): Promise<boolean> {
  const { store, index } = session.peers;
  if (session.anyTurnRunning()) return false;

  const lock = lockFile(join(store.stateDir, "recap.lock"));
  if (lock === undefined) return false;

  const controller = new AbortController();
  const abort = (): void => controller.abort();

  const unwatchOthers = index.onChange((_id, summary) => {
    if (summary && isUsingModel(store, summary)) abort();
  });
  const unwatchOwn = session.listen(({ type }) => {
    if (type === "turn.started") abort();
  });
  const poll = setInterval(() => index.refresh().catch(abort), POLL_MS);
  session.released.addEventListener("abort", abort);

  try {
    await index.refresh();
    for (const summary of index.newestFirst()) {
      if (isUsingModel(store, summary)) return false;
    }

    controller.signal.throwIfAborted();
    await work(controller.signal);
    return true;
  } catch (error) {
    if (controller.signal.aborted) return false;
    throw error;
  } finally {
    clearInterval(poll);
    session.released.removeEventListener("abort", abort);
    unwatchOthers();
    unwatchOwn();
    closeSync(lock);
  }
}

/** A turn whose worker has died still counts as running, but uses no model. */
function isUsingModel(store: Store, { session }: Summary): boolean {
  return session.status === "running" && Boolean(findOwner(store.sessionDir(session.id)));
}
