import type { Env } from "../../base/env.ts";
import { errnoOf, messageOf } from "../../base/errors.ts";
import { parseJson } from "../../base/json.ts";
import type { Config } from "../../config/schema.ts";
import { HostFault } from "../host-fault.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { HttpClient, Receiver } from "./http-client.ts";
import { proxyFor } from "./proxy.ts";

const MAX_PROBE_BYTES = 16 << 20;

export interface Network {
  /** Throws a HostFault, what the receiver threw, or the signal's reason. */
  send(
    host: Endpoint,
    url: string,
    body: Buffer | undefined,
    signal: AbortSignal,
    receiver: Receiver,
  ): Promise<void>;
  /** A quick question with a JSON answer. Throws a HostFault. */
  probe(host: Endpoint, url: string, body?: object): Promise<unknown>;
  keyOf(host: Endpoint): string | undefined;
  close(): Promise<void>;
}

function headersFor(host: Endpoint, key: string | undefined): Record<string, string> {
  const headers: Record<string, string> = {
    "content-type": "application/json",
    "user-agent": "chi",
  };
  if (host.login) headers.authorization = `Basic ${Buffer.from(host.login).toString("base64")}`;
  if (host.api === "anthropic") headers["anthropic-version"] = "2023-06-01";
  const {
    dialect,
    auth = host.api === "anthropic" && dialect !== "fireworks" ? "x_api_key" : "bearer",
  } = host.config;
  if (key && auth === "bearer") headers.authorization = `Bearer ${key}`;
  else if (key) headers["x-api-key"] = key;
  return headers;
}

/** Requests to hosts, with their keys, proxies and timeouts. undici is loaded on the first one. */
export function createNetwork(config: () => Config, env: Env, probeMs?: number): Network {
  let client: Promise<HttpClient> | undefined;
  const loaded = (): Promise<HttpClient> => {
    client ??= import("./http-client.ts").then((part) => part.createHttpClient());
    return client;
  };
  const keyOf = ({ config: { api_key_env } }: Endpoint): string | undefined =>
    (api_key_env && env[api_key_env]?.trim()) || undefined;

  const send: Network["send"] = async (host, url, body, signal, receiver) => {
    const key = keyOf(host);
    if (host.config.api_key_env && !key) throw new HostFault({ code: "NO_KEY" });
    // Looking for a server on this machine is no business of a proxy.
    const proxy = host.source === "discovered" && !host.remote ? undefined : proxyFor(url, env);
    const { open_timeout, read_timeout } = config().server;
    const timeouts = {
      connectMs: Math.ceil(open_timeout * 1000),
      silenceMs: Math.ceil(read_timeout * 1000),
    };
    const http = await loaded();
    try {
      const headers = headersFor(host, key);
      await http.send(
        { url: url + host.query, headers, body, signal, proxy, ...timeouts },
        receiver,
      );
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Error) || error.name !== "TransportError") throw error;
      const { cause } = error;
      throw new HostFault({
        code: errnoOf(cause) ?? "NETWORK",
        body: messageOf(cause),
        proxied: proxy !== undefined,
      });
    }
  };

  return {
    send,
    keyOf,
    async probe(host, url, body) {
      await loaded();
      const chunks: Buffer[] = [];
      let status = 0;
      let bytes = 0;
      const limit = new AbortController();
      const giveUp = (): void => limit.abort(new HostFault({ code: "PROBE_TIMEOUT" }));
      const timer = setTimeout(giveUp, probeMs ?? (host.remote ? 5000 : 2500));
      await send(host, url, body && Buffer.from(JSON.stringify(body)), limit.signal, {
        start(code) {
          status = code;
        },
        data(chunk) {
          bytes += chunk.length;
          if (bytes > MAX_PROBE_BYTES) throw new HostFault({ code: "TOO_LONG" });
          chunks.push(chunk);
        },
      }).finally(() => clearTimeout(timer));
      const text = Buffer.concat(chunks).toString();
      if (status !== 200) throw new HostFault({ status, body: text });
      return parseJson(text);
    },
    close: async () => (await client)?.close(),
  };
}
