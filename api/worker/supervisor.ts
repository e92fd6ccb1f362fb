import type { Logger } from "../base/logger.ts";
import type { WorkerGateway } from "./gateway.ts";

/** Changes are looked at together, this long after the first. */
const BATCH_MS = 100;
const RETRY_MS = 2000;

/**
 * Keeps a server's index current, and a worker on every session that has work: one whose worker
 * died, or that had none when the server started. Returns a function that stops it.
 */
export function supervise(workers: WorkerGateway, log: Logger): () => void {
  /** For each session that has work, the function that stops watching it. */
  const watched = new Map<string, () => void>();
  let timer: NodeJS.Timeout | undefined;

  function refreshSoon(): void {
    timer ??= setTimeout(refresh, BATCH_MS);
  }

  function refresh(): void {
    timer = undefined;
    workers.index.refresh().catch((error) => {
      log.error({ err: error }, "cannot read the store");
      timer ??= setTimeout(refresh, RETRY_MS).unref();
    });
  }

  function watch(id: string): void {
    if (!watched.has(id)) watched.set(id, workers.watch(id, refreshSoon, { wake: true }));
  }

  function unwatch(id: string): void {
    watched.get(id)?.();
    watched.delete(id);
  }

  const unwatchJournal = workers.onAnyChange(refreshSoon);
  const unwatchIndex = workers.index.onChange((id, summary) => {
    if (summary?.needs_worker) watch(id);
    else unwatch(id);
  });
  refreshSoon();

  return () => {
    clearTimeout(timer);
    unwatchJournal();
    unwatchIndex();
    for (const id of watched.keys()) unwatch(id);
  };
}
