import type { Env } from "../config/paths.ts";
import { closeApi, openApi } from "./api.ts";
import { createApp } from "./app.ts";

export { serve } from "./serve.ts";

export interface LocalApp {
  fetch(request: Request): Promise<Response>;
  /** Starts a worker now, for a command that is about to need one. */
  warm(): void;
  close(): Promise<void>;
}

/** The server's routes in this process, with no port and no token: whoever can read the store is its admin. */
export function openLocal(env: Env): LocalApp {
  const api = openApi(env, "local");
  const closing = new AbortController();
  const app = createApp(api, {
    identify: () => ({ token: "local", tokenId: "local", scope: "admin" }),
    ended(c) {
      const { signal } = c.req.raw;
      return AbortSignal.any([signal, closing.signal]);
    },
  });
  return {
    fetch: async (request) => app.fetch(request),
    warm() {
      // The order that needs the worker tries again, and reports the failure.
      api.hub.pool.shared().catch(() => undefined);
    },
    close() {
      closing.abort();
      return closeApi(api);
    },
  };
}
