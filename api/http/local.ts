import type { Env } from "../base/env.ts";
import { closeApi, createApi } from "../service/api.ts";
import { createApp } from "./app.ts";
import type { Authenticator } from "./auth.ts";

export interface LocalApp {
  fetch(request: Request): Promise<Response>;
  close(): Promise<void>;
}

/**
 * Runs the server's routes in this process, for a local command. There is no port and no token:
 * whoever can read the store is its admin.
 */
export function openLocal(env: Env): LocalApp {
  const api = createApi(env, "local");
  const closing = new AbortController();
  const authenticator: Authenticator = {
    identify: () => ({ token: "local", tokenId: "local", scope: "admin" }),
    watchRequest: (c) => AbortSignal.any([c.req.raw.signal, closing.signal]),
  };
  const app = createApp({ api, authenticator });

  return {
    fetch: async (request) => app.fetch(request),
    close() {
      closing.abort();
      return closeApi(api);
    },
  };
}
