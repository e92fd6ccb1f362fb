import { isIP } from "node:net";
import { unescape as percentDecoded } from "node:querystring";
import type { HostConfig } from "../../config/model-schema.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { PROVIDERS } from "./providers.ts";

/** A host, with its address worked out. */
export interface Endpoint {
  name: string;
  api: "llama_cpp" | "openai" | "anthropic" | "script";
  source: "config" | "discovered" | "built_in";
  /** Where `/models` and the chat route are, with no credentials in it. Empty for a script. */
  base: string;
  /** Where a local server's own routes are, such as `/props`. */
  root: string;
  /** The address's `?query`, which goes with every request. */
  query: string;
  /** The address's `user:password`. */
  login?: string;
  remote: boolean;
  config: Partial<HostConfig>;
}

export const DEMO: Endpoint = {
  name: "demo",
  api: "script",
  source: "built_in",
  base: "",
  root: "",
  query: "",
  remote: false,
  config: {},
};

const USUAL_PORTS: Readonly<Record<string, string>> = {
  8080: "llamacpp",
  11434: "ollama",
  1234: "lmstudio",
  8000: "vllm",
};
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE_ADDRESS =
  /^((0|10|127)\.|192\.168\.|169\.254\.|172\.(1[6-9]|2\d|3[01])\.|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|::1$|f[cd]|fe80)/;
const PRIVATE_NAME =
  /^[^.]+$|\.(localhost|local|lan|home|home\.arpa|internal|intranet|localdomain|private|corp|test|box|ts\.net)$/;

function isRemote(url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  return url.protocol === "https:" || !(isIP(host) ? PRIVATE_ADDRESS : PRIVATE_NAME).test(host);
}

function addressOf({ url, host = "localhost", port = 8080 }: Partial<HostConfig>): string {
  if (url) return url;
  if (isIP(host) === 6) return `http://[${host}]:${port}`;
  return /:\d+$/.test(host) ? `http://${host}` : `http://${host}:${port}`;
}

export function endpointFor(
  name: string,
  config: Partial<HostConfig>,
  source: Endpoint["source"],
): Endpoint {
  const api =
    config.api === "mlx" || config.api === "omlx" ? "openai" : (config.api ?? "llama_cpp");
  if (api === "script") return { ...DEMO, name, source, config };
  const address = addressOf(config);
  if (!URL.canParse(address) || config.host?.includes("/")) {
    throw new Refusal(
      "bad_config",
      `The host and port of the model host ${name} make no address. Give a name alone, or a \`url\` under \`hosts\`.`,
    );
  }
  const url = new URL(address);
  const path = url.pathname.replace(/(\/chat\/completions|\/messages|\/models)?\/*$/, "");
  const root = url.origin + path.replace(/\/v1$/, "");
  return {
    name,
    api,
    source,
    // OpenAI-compatible providers put their API under any path.
    base: api === "openai" && path ? url.origin + path : `${root}/v1`,
    root,
    query: url.search,
    login: url.username ? percentDecoded(`${url.username}:${url.password}`) : undefined,
    remote: config.remote ?? isRemote(url),
    config,
  };
}

/** Depends on the address alone, so that every process gives a discovered host the same name. */
export function nameForUrl(address: string): string {
  const { hostname, port } = new URL(address);
  if (LOOPBACK.test(hostname)) return USUAL_PORTS[port] ?? `local-${port || 80}`;
  const provider = PROVIDERS.find((known) => new URL(known.url).hostname === hostname);
  return provider?.name ?? `${hostname} ${port}`.match(/[a-z0-9]+/g)?.join("-") ?? "host";
}

export interface Endpoints {
  /** The default host comes first. */
  configured: Endpoint[];
  /** Addresses at which a server may be running. */
  nearby: Endpoint[];
  providers: Endpoint[];
  byName: ReadonlyMap<string, Endpoint>;
}

export function endpointsOf({ hosts, server, discovery }: Config): Endpoints {
  const entries: [string, Partial<HostConfig>][] = Object.entries(hosts);
  if (entries.length === 0 && (server.host !== undefined || server.port !== undefined)) {
    entries.push(["default", { host: server.host, port: server.port }]);
  }
  const configured = entries
    .filter(([, host]) => host.enabled !== false)
    .sort(([a], [b]) => Number(b === "default") - Number(a === "default"))
    .map(([name, host]) => endpointFor(name, host, "config"));
  const found = (name: string, host: Partial<HostConfig>): Endpoint[] =>
    discovery.enabled && !Object.hasOwn(hosts, name) ? [endpointFor(name, host, "discovered")] : [];
  const nearby = discovery.urls.flatMap((url) => found(nameForUrl(url), { url, api: "openai" }));
  const providers = PROVIDERS.flatMap(({ name, url, api, keyEnv }) =>
    found(name, { url, api, api_key_env: keyEnv }),
  );
  const byName = new Map(
    [DEMO, ...providers, ...nearby, ...configured].map((host) => [host.name, host]),
  );
  return { configured, nearby, providers, byName };
}

/** The models that the config says a host has. */
export function declaredModels(host: Endpoint): string[] {
  const { models } = host.config;
  if (models) return Array.isArray(models) ? models : Object.keys(models);
  if (host.api !== "script") return [];
  return [host === DEMO ? "demo" : "script"];
}
