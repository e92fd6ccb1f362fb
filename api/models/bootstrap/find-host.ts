import type { Env } from "../../base/env.ts";
import type { Logger } from "../../base/logger.ts";
import type { HostConfig } from "../../config/model-schema.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { HostInspector } from "../discovery/host-inspector.ts";
import { probeLlamaCpp } from "../discovery/probes.ts";
import { isHttpUrl, nameForUrl } from "../hosts/address.ts";
import { createEndpoint, type Endpoint } from "../hosts/endpoints.ts";
import { findGateway, findProvider, type Provider } from "../hosts/providers.ts";
import type { Diagnosis } from "../recovery/diagnose.ts";
import { Network } from "../transport/network.ts";

/** What the user said of the host, as typed. */
export interface HostHints {
  /** `HOST`, `HOST:PORT` or a URL. With none, the addresses in `discovery.urls` are tried. */
  address?: string;
  api?: string;
  keyEnv?: string;
  dialect?: string;
}

export interface FoundHost {
  host: Endpoint;
  /** The best comes first. It is empty when the host has no list. */
  models: string[];
}

/** The keys of the host's entry that are settled before it is asked. */
type KnownKeys = Partial<Pick<HostConfig, "api" | "dialect" | "api_key_env">>;

const APIS = ["llama_cpp", "openai", "anthropic"] as const;
const DIALECTS = ["standard", "fireworks"] as const;
const PROBE_MS = 5000;

/** Returns the first model server at the address, with the API that it speaks. */
export async function findHost(
  hints: HostHints,
  config: Config,
  { env, log }: { env: Env; log: Logger },
): Promise<FoundHost> {
  const typed = parseHints(hints, env);
  const source = hints.address ? "config" : "discovered";
  const network = new Network(() => config, env, PROBE_MS);
  const inspector = new HostInspector(network, log);
  const problems: string[] = [];

  try {
    for (const url of listUrls(hints.address?.trim(), config)) {
      const keys = { ...addProviderKeys(typed, url, env), url };
      const createHost = (api: HostConfig["api"]): Endpoint =>
        createEndpoint(nameForUrl(url), { ...keys, api }, source);
      const { host, failure } = await detectApi(createHost, keys.api, network, inspector);

      // A host whose API the user has named may have no list of models.
      if (!failure || (typed.api && failure.status === 404)) {
        return { host, models: (await inspector.rankModels(host)).map(({ name }) => name) };
      }

      if (failure.error.kind === "auth" && hints.address) throw refuseKey(host, failure);
      problems.push(failure.problem);
    }
  } finally {
    await network.close();
  }

  const advice = "Start one, or give its address: chi bootstrap URL.";
  throw new Refusal("no_model", `No model server was found. ${problems.join(" ")} ${advice}`);
}

/** Returns the host under the API to which it answers, or else why it gave no list of models. */
async function detectApi(
  createHost: (api: HostConfig["api"]) => Endpoint,
  knownApi: HostConfig["api"] | undefined,
  network: Network,
  inspector: HostInspector,
): Promise<{ host: Endpoint; failure?: Diagnosis }> {
  const host = createHost(knownApi ?? "openai");
  const { answered, failure, models } = await inspector.getListing(host);
  if (knownApi || !answered) return { host, failure };

  const isLlamaCpp = await probeLlamaCpp(network, host, models[0]?.name ?? "");
  if (!failure) return { host: isLlamaCpp ? createHost("llama_cpp") : host };

  const other = createHost(isLlamaCpp ? "llama_cpp" : "anthropic");
  const listing = await inspector.getListing(other);
  return listing.failure ? { host, failure } : { host: other };
}

function parseHints(hints: HostHints, env: Env): KnownKeys {
  const dialect = parseChoice("--dialect", DIALECTS, hints.dialect);
  const api = parseChoice("--api", APIS, hints.api) ?? (dialect && "anthropic");
  if (dialect && api !== "anthropic") throw refuse("--dialect goes with --api anthropic only.");

  const { keyEnv } = hints;
  if (keyEnv !== undefined && !(/^[A-Za-z_]\w*$/.test(keyEnv) && env[keyEnv]?.trim())) {
    // The value is not repeated, in case the key itself was given.
    throw refuse(
      "--key-env takes the name of a variable that is set and holds the key, " +
        "such as OPENAI_API_KEY.",
    );
  }
  return { api, dialect, api_key_env: keyEnv };
}

function parseChoice<Value extends string>(
  flag: string,
  choices: readonly Value[],
  given: string | undefined,
): Value | undefined {
  const choice = choices.find((each) => each === given);
  if (given !== undefined && !choice) throw refuse(`${flag} must be one of ${choices.join(", ")}.`);
  return choice;
}

/** Fills in what the user did not say, where the address is that of a known provider. */
function addProviderKeys(typed: KnownKeys, url: string, env: Env): KnownKeys {
  const provider = findProvider(new URL(url).hostname);
  if (!provider) return typed;

  const usualKeyEnv = hasGatewayKey(provider, env) ? undefined : provider.keyEnv;
  return {
    ...typed,
    api: typed.api ?? provider.api,
    api_key_env: typed.api_key_env ?? usualKeyEnv,
  };
}

/** Whether the provider's usual variable holds the key of some other host. */
function hasGatewayKey(provider: Provider, env: Env): boolean {
  const url = findGateway(provider, env)?.url;
  if (url === undefined) return false;
  return !isHttpUrl(url) || findProvider(new URL(url).hostname) !== provider;
}

/** Returns the addresses to try. A name with no port may have its server on any usual one. */
function listUrls(address: string | undefined, { discovery }: Config): string[] {
  if (!address) {
    if (discovery.enabled && discovery.urls.length > 0) return discovery.urls;
    throw refuse("Discovery is off, so give the server's address: chi bootstrap URL.");
  }

  const hasScheme = address.includes("://");
  const url = hasScheme ? address : `http://${address}`;
  if (!isHttpUrl(url)) {
    throw refuse(
      `${address} is not an address. Write HOST, HOST:PORT or a URL that starts with http.`,
    );
  }

  const { hostname, username } = new URL(url);
  if (username) {
    throw refuse("Keep secrets out of the address: name the key's variable with --key-env.");
  }

  const provider = findProvider(hostname);
  if (provider) return [provider.url];

  const hasPortOrPath = /:\d+|\//.test(address.replace(/^\[.*\]/, ""));
  if (hasScheme || hasPortOrPath) return [url];

  const ports = new Set(["8080", ...discovery.urls.map((each) => new URL(each).port || "80")]);
  return [...ports].map((port) => `http://${hostname}:${port}`);
}

function refuseKey(host: Endpoint, { error, problem }: Diagnosis): Refusal {
  if (host.config.api_key_env) return new Refusal("no_model", error.message);
  return new Refusal("no_model", `${problem} Name the variable that holds it with --key-env.`);
}

function refuse(message: string): Refusal {
  return new Refusal("invalid_request", message);
}
