// A session's ways to other processes, each held back until the session's log is on disk.
import type { Services } from "../engine/feature.ts";

type Outlets = Pick<Services, "models" | "peers" | "createDelegate">;

/** Returns these services as one session uses them. `synced` is that session's. */
export function holdUntilSynced(
  { models, peers, createDelegate }: Outlets,
  synced: () => Promise<void>,
): Outlets {
  return {
    models: {
      resolve: (name, alias) => models.resolve(name, alias),
      facts: (target) => models.facts(target),
      list: () => models.list(),
      close: () => models.close(),

      generate(target, request, options) {
        const sendAfter = synced();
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
        await synced();
        return peers.order(id, order);
      },
    },

    createDelegate: (request) =>
      createDelegate({
        ...request,
        async prepareEvents() {
          const events = await request.prepareEvents();
          await synced();
          return events;
        },
      }),
  };
}
