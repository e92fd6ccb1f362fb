// The `fetch` for one server's requests, those of its sign-in included.
import type { Agent } from "undici";
import type { Env } from "../../base/env.ts";
import { findProxyUnlessLocal } from "../../base/find-proxy.ts";
import type { ProxyClient } from "../../base/proxy-agent.ts";
import type { Reach } from "./reach.ts";

/** Sends requests through the user's proxy, if there is one, and only to hosts within `reach`. */
export class HttpClient {
  private guardedAgent?: Promise<Agent>;
  private readonly proxies = new Map<string, Promise<ProxyClient>>();

  constructor(
    private readonly env: Env,
    private readonly reach?: Reach,
  ) {}

  readonly fetch = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const { reach, env } = this;
    if (reach) {
      this.guardedAgent ??= import("./guarded-agent.ts").then((module) =>
        module.createGuardedAgent(reach, env),
      );
      return fetch(url, Object.assign({ ...init }, { dispatcher: await this.guardedAgent }));
    }

    const proxy = findProxyUnlessLocal(String(url), env);
    return proxy ? (await this.getProxy(proxy)).fetch(url, init) : fetch(url, init);
  };

  async close(): Promise<void> {
    await (await this.guardedAgent)?.destroy();
    for (const proxy of this.proxies.values()) await (await proxy).close();
  }

  private getProxy(uri: string): Promise<ProxyClient> {
    const client =
      this.proxies.get(uri) ??
      import("../../base/proxy-agent.ts").then((module) => module.createProxyClient(uri));
    this.proxies.set(uri, client);
    return client;
  }
}
