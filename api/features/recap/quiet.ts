import { closeSync } from "node:fs";
import { join } from "node:path";
import type { LiveSession } from "../../engine/feature.ts";
import { lockFile } from "../../store/file-lock.ts";
import { findOwner } from "../../store/owner.ts";
import type { Summary } from "../../store/summary.ts";

const LOOK_MS = 100;

/**
 * Runs `work` if no session of the store has a turn running, and aborts it when one starts. One such job runs at
 * a time. Returns false if it had to give way.
 */
export async function whileQuiet(
  session: LiveSession,
  work: (signal: AbortSignal) => Promise<unknown>,
): Promise<boolean> {
  const { store, index } = session.peers;
  const lock = session.anyTurnRunning() ? undefined : lockFile(join(store.stateDir, "recap.lock"));
  if (lock === undefined) return false;
  const stop = new AbortController();
  const giveWay = (): void => stop.abort();
  // A turn whose worker has died uses no model.
  const check = (summary: Summary | undefined): void => {
    if (summary?.session.status === "running" && findOwner(store.sessionDir(summary.session.id)))
      giveWay();
  };
  const stops = [
    index.onChange((_id, summary) => check(summary)),
    session.listen(({ type }) => type === "turn.started" && giveWay()),
  ];
  const looking = setInterval(() => index.refresh().catch(giveWay), LOOK_MS);
  session.released.addEventListener("abort", giveWay);
  try {
    await index.refresh();
    for (const summary of index.newestFirst()) check(summary);
    stop.signal.throwIfAborted();
    await work(stop.signal);
    return true;
  } catch (error) {
    if (stop.signal.aborted) return false;
    throw error;
  } finally {
    clearInterval(looking);
    session.released.removeEventListener("abort", giveWay);
    for (const end of stops) end();
    closeSync(lock);
  }
}
