import type { Env } from "../base/env.ts";
import { closeApi, createApi } from "../service/api.ts";
import { createApp } from "./app.ts";
import type { Authenticator } from "./auth.ts";

export interface LocalApp {
  /** `upload` is the body, for a route that streams it. */
  fetch(request: Request, upload?: AsyncIterable<Uint8Array>): Promise<Response>;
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
  const uploads: Promise<Response>[] = [];

  return {
    fetch(request, upload) {
      const response = Promise.resolve(app.fetch(request, { upload }));
      if (upload) uploads.push(response);
      return response;
    },
    async close() {
      closing.abort();

      // One that was interrupted still has its temporary files to remove.
      await Promise.all(uploads);
      return closeApi(api);
    },
  };
}
