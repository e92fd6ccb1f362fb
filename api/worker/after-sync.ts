// A session's ways to other processes, each held back until the session's log is on disk.
import type { Services } from "../engine/feature.ts";

type Outlets = Pick<Services, "models" | "peers" | "createDelegate">;

/** One session's waits for the disk. LogWriter explains both. */
interface Syncs {
  synced(): Promise<void>;
  syncedFirst(): Promise<void>;
}

/** Returns these services as one session uses them. */
export function holdUntilSynced({ models, peers, createDelegate }: Outlets, log: Syncs): Outlets {
  return {
    models: {
      resolve: (name, alias) => models.resolve(name, alias),
      facts: (target) => models.facts(target),
      list: () => models.list(),
      close: () => models.close(),

      generate(target, request, options) {
        const sendAfter = log.syncedFirst();
        // The request may fail before it has waited. The log's observer hears of a failed sync.
        void Promise.allSettled([sendAfter]);
        return models.generate(target, request, { ...options, sendAfter });
      },
    },

    peers: {
      store: peers.store,
      index: peers.index,
      wait: (id, point, options) => peers.wait(id, point, options),
      watch: (id, onChange, options) => peers.watch(id, onChange, options),

      async order(id, order) {
        await log.synced();
        return peers.order(id, order);
      },
    },

    createDelegate: (request) =>
      createDelegate({
        ...request,
        async prepareEvents() {
          const events = await request.prepareEvents();
          await log.synced();
          return events;
        },
      }),
  };
}
