import pTimeout from "p-timeout";
import type { Env } from "../../base/env.ts";
import { findProxy } from "../../base/find-proxy.ts";
import { parseJson } from "../../base/json.ts";
import type { HostConfig } from "../../config/model-schema.ts";
import type { Config } from "../../config/schema.ts";
import { HostError } from "../errors.ts";
import { isAzure } from "../hosts/address.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { HttpClient, ResponseHandler } from "./http-client.ts";

const MAX_PROBE_BYTES = 16 * 1024 * 1024;
const LOCAL_PROBE_MS = 2500;
const REMOTE_PROBE_MS = 5000;

const KEY_HEADERS = { bearer: "authorization", x_api_key: "x-api-key", api_key: "api-key" };

/** Sends requests to hosts, with their keys, proxies and timeouts. */
export class Network {
  private client: Promise<HttpClient> | undefined;

  /** `probeMs` replaces the usual time limits of `fetchJson`. */
  constructor(
    private readonly getConfig: () => Config,
    private readonly env: Env,
    private readonly probeMs?: number,
  ) {}

  getApiKey({ config: { api_key_env: variable } }: Endpoint): string | undefined {
    return (variable && this.env[variable]?.trim()) || undefined;
  }

  /** Throws a HostError, what the handler threw, or the signal's reason. */
  async send(
    host: Endpoint,
    url: string,
    body: Buffer | undefined,
    signal: AbortSignal,
    handler: ResponseHandler,
  ): Promise<void> {
    const key = this.getApiKey(host);
    if (host.config.api_key_env && !key) throw new HostError({ code: "NO_KEY" });
    if (host.brokenVariable) throw new HostError({ code: "NO_URL", body: host.brokenVariable });

    // Looking for a server on this machine is no business of a proxy.
    const isNearby = host.source === "discovered" && !host.remote;
    const { open_timeout, read_timeout } = this.getConfig().server;
    const request = {
      url: url + host.query,
      headers: createHeaders(host, key),
      body,
      signal,
      proxy: isNearby ? undefined : findProxy(url, this.env),
      connectMs: Math.ceil(open_timeout * 1000),
      silenceMs: Math.ceil(read_timeout * 1000),
    };
    await (await this.loadClient()).send(request, handler);
  }

  /** Asks a quick question that has a JSON answer. With a body it is a POST. Throws a HostError. */
  async fetchJson(host: Endpoint, url: string, body?: object): Promise<unknown> {
    // Loading must not count against the time limit.
    await this.loadClient();

    const response = new BufferedResponse();
    const controller = new AbortController();
    const bytes = body && Buffer.from(JSON.stringify(body));
    await pTimeout(this.send(host, url, bytes, controller.signal, response), {
      milliseconds: this.probeMs ?? (host.remote ? REMOTE_PROBE_MS : LOCAL_PROBE_MS),
      message: new HostError({ code: "PROBE_TIMEOUT" }),
    }).finally(() => controller.abort());

    const { status, text } = response;
    if (status !== 200) throw new HostError({ status, body: text });
    return parseJson(text);
  }

  async close(): Promise<void> {
    await (await this.client)?.close();
  }

  /** undici stays out of start-up. */
  private loadClient(): Promise<HttpClient> {
    this.client ??= import("./http-client.ts").then(({ HttpClient }) => new HttpClient());
    return this.client;
  }
}

class BufferedResponse implements ResponseHandler {
  status = 0;
  private readonly chunks: Buffer[] = [];
  private bytes = 0;

  get text(): string {
    return Buffer.concat(this.chunks).toString();
  }

  onStart(status: number): void {
    this.status = status;
  }

  onData(chunk: Buffer): void {
    this.bytes += chunk.length;
    if (this.bytes > MAX_PROBE_BYTES) throw new HostError({ code: "TOO_LONG" });
    this.chunks.push(chunk);
  }
}

/** Returns the headers of every request to a host. */
export function createHeaders(host: Endpoint, key: string | undefined): Record<string, string> {
  const headers: Record<string, string> = {
    "content-type": "application/json",
    "user-agent": "chi",
  };
  if (host.login) headers.authorization = `Basic ${Buffer.from(host.login).toString("base64")}`;
  if (host.api === "anthropic") headers["anthropic-version"] = "2023-06-01";

  if (key) {
    const auth = host.config.auth ?? getUsualAuth(host, key);
    headers[KEY_HEADERS[auth]] = auth === "bearer" ? `Bearer ${key}` : key;
  }
  return headers;
}

function getUsualAuth(host: Endpoint, key: string): NonNullable<HostConfig["auth"]> {
  if (host.api === "anthropic") return host.config.dialect === "fireworks" ? "bearer" : "x_api_key";

  // Azure takes a resource's key in a header of its own, but an Entra ID token as a bearer.
  const isJsonWebToken = key.startsWith("eyJ");
  return isAzure(new URL(host.root)) && !isJsonWebToken ? "api_key" : "bearer";
}
