import { isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Env } from "../../base/env.ts";
import type { HostConfig } from "../../config/model-schema.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { isAzure, isHttpUrl, isRemote, nameForUrl } from "./address.ts";
import { findGateway, PROVIDERS, type Provider } from "./providers.ts";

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
  /** The variable that should hold the address, and holds something else. Nothing is sent then. */
  brokenVariable?: string;
  config: Partial<HostConfig>;
}

/** Every host that chi can name. */
export interface Endpoints {
  /** The default host comes first. */
  configured: Endpoint[];
  /** The addresses at which a server may be running. */
  nearby: Endpoint[];
  providers: Endpoint[];
  byName: ReadonlyMap<string, Endpoint>;
}

const NO_ADDRESS = { base: "", root: "", query: "", remote: false };

/** The host of the built-in demo model. */
export const DEMO: Endpoint = {
  name: "demo",
  api: "script",
  source: "built_in",
  ...NO_ADDRESS,
  config: {},
};

/** Returns the hosts that the config names, and those that discovery may try. */
export function listEndpoints(config: Config, env: Env): Endpoints {
  const { hosts, discovery } = config;
  const mayDiscover = ({ name }: Endpoint): boolean =>
    discovery.enabled && !Object.hasOwn(hosts, name);

  const configured = listConfiguredHosts(config);
  const nearby = discovery.urls
    .map((url) => createEndpoint(nameForUrl(url), { url, api: "openai" }, "discovered"))
    .filter(mayDiscover);
  const providers = PROVIDERS.map((each) => createProviderEndpoint(each, env)).filter(mayDiscover);

  // Of two hosts with one name, the later wins.
  const all = [DEMO, ...providers, ...nearby, ...configured];
  return { configured, nearby, providers, byName: new Map(all.map((host) => [host.name, host])) };
}

/** Returns the config's enabled hosts, with the default one first. */
export function listConfiguredHosts({ hosts, server }: Config): Endpoint[] {
  const entries = Object.entries(hosts);
  const { host, port } = server;
  if (entries.length === 0 && (host !== undefined || port !== undefined)) {
    return [createEndpoint("default", { host, port }, "config")];
  }

  return entries
    .filter(([, entry]) => entry.enabled)
    .sort(([a], [b]) => Number(b === "default") - Number(a === "default"))
    .map(([name, entry]) => createEndpoint(name, entry, "config"));
}

/** Works out a host's addresses. Throws the refusal `bad_config` when its keys make none. */
export function createEndpoint(
  name: string,
  config: Partial<HostConfig>,
  source: Endpoint["source"],
): Endpoint {
  const { api: written = "llama_cpp" } = config;
  const api = written === "mlx" || written === "omlx" ? "openai" : written;
  if (api === "script") return { name, api, source, ...NO_ADDRESS, config };

  const url = parseAddress(name, config);
  const path = getApiPath(url);
  const root = url.origin + path.replace(/\/v1$/, "");
  // OpenAI-compatible providers put their API under any path.
  const keepsPath = path !== "" && (api === "openai" || path.includes("/openai/deployments/"));

  return {
    name,
    api,
    source,
    base: keepsPath ? url.origin + path : `${root}/v1`,
    root,
    query: url.search,
    login: url.username ? percentDecode(`${url.username}:${url.password}`) : undefined,
    remote: config.remote ?? isRemote(url),
    config,
  };
}

/** Returns the models that the config says a host has. */
export function listDeclaredModels(host: Endpoint): string[] {
  const { models } = host.config;
  if (models) return Array.isArray(models) ? models : Object.keys(models);
  if (host === DEMO) return ["demo"];
  return host.api === "script" ? ["script"] : [];
}

/** A key that is meant for a gateway never goes to the public API, even if the address is wrong. */
function createProviderEndpoint(provider: Provider, env: Env): Endpoint {
  const { name, api, keyEnv } = provider;
  const config = { api, api_key_env: keyEnv };
  const source = "discovered";

  const gateway = findGateway(provider, env);
  if (gateway && !isHttpUrl(gateway.url)) {
    return { name, api, source, ...NO_ADDRESS, brokenVariable: gateway.variable, config };
  }
  return createEndpoint(name, { ...config, url: gateway?.url ?? provider.url }, source);
}

function parseAddress(name: string, config: Partial<HostConfig>): URL {
  const address = config.url || joinHostAndPort(config);
  if (URL.canParse(address) && !config.host?.includes("/")) return new URL(address);

  throw new Refusal(
    "bad_config",
    `The host and port of the model host ${name} make no address. ` +
      "Give a name alone, or a `url` under `hosts`.",
  );
}

function joinHostAndPort({ host = "localhost", port = 8080 }: Partial<HostConfig>): string {
  if (isIP(host) === 6) return `http://[${host}]:${port}`;

  const hasPort = /:\d+$/.test(host);
  return hasPort ? `http://${host}` : `http://${host}:${port}`;
}

/** People paste the address of a route, or what Azure's portal calls the endpoint. */
function getApiPath(url: URL): string {
  const path = url.pathname.replace(/(\/chat\/completions|\/messages|\/models)?\/*$/, "");
  return path === "" && isAzure(url) ? "/openai/v1" : path;
}
