import type { Env } from "../base/env.ts";
import { closeApi, createApi } from "../service/api.ts";
import { createApp } from "./app.ts";

export interface LocalApp {
  fetch(request: Request): Promise<Response>;
  close(): Promise<void>;
}

/** The server's routes in this process, with no port and no token: whoever can read the store is its admin. */
export function openLocal(env: Env): LocalApp {
  const api = createApi(env, "local");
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
    close() {
      closing.abort();
      return closeApi(api);
    },
  };
}
