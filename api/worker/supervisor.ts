import type { Logger } from "../base/logger.ts";
import type { WorkerGateway } from "./gateway.ts";

/** Changes are looked at together, this long after the first. */
const BATCH_MS = 100;

/**
 * Keeps a server's index current, and a worker on every session that has work: one whose worker died,
 * or that had none when the server started. Returns a function that stops it.
 */
export function supervise(workers: WorkerGateway, log: Logger): () => void {
  const watched = new Map<string, () => void>();
  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      workers.index.refresh().catch((error) => log.error({ err: error }, "cannot read the store"));
    }, BATCH_MS);
  };
  const stops = [
    workers.onAnyChange(refresh),
    workers.index.onChange((id, summary) => {
      if (summary?.needs_worker)
        watched.set(id, watched.get(id) ?? workers.watch(id, refresh, { wake: true }));
      else {
        watched.get(id)?.();
        watched.delete(id);
      }
    }),
  ];
  refresh();
  return () => {
    clearTimeout(timer);
    for (const stop of [...stops, ...watched.values()]) stop();
  };
}
