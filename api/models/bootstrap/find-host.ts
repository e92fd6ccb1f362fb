import type { Env } from "../../base/env.ts";
import type { HostConfig } from "../../config/model-schema.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Survey } from "../discovery/host-inspector.ts";
import { llamaCpp } from "../discovery/probes.ts";
import { type Endpoint, endpointFor, nameForUrl } from "../hosts/endpoints.ts";
import { PROVIDERS } from "../hosts/providers.ts";
import type { Network } from "../transport/network.ts";

export interface HostHints {
  /** `HOST`, `HOST:PORT` or a URL. With none, the addresses in `discovery.urls` are tried. */
  address?: string;
  api?: string;
  keyEnv?: string;
  dialect?: string;
}

export interface FoundHost {
  host: Endpoint;
  /** The best first. Empty when the host has no list. */
  models: string[];
}

const APIS = ["llama_cpp", "openai", "anthropic"] as const;
const DIALECTS = ["standard", "fireworks"] as const;

function oneOf<Value extends string>(
  flag: string,
  values: readonly Value[],
  given: string | undefined,
): Value | undefined {
  const value = values.find((each) => each === given);
  if (given !== undefined && !value)
    throw new Refusal("invalid_request", `${flag} must be one of ${values.join(", ")}.`);
  return value;
}

/** A name with no port may have its server on any of the usual ones. */
function urlsFor(address: string | undefined, { discovery }: Config): string[] {
  if (!address) {
    if (discovery.enabled && discovery.urls.length > 0) return discovery.urls;
    throw new Refusal(
      "invalid_request",
      "Discovery is off, so give the server's address: chi bootstrap URL.",
    );
  }
  const url = address.includes("://") ? address : `http://${address}`;
  if (!URL.canParse(url) || !/^https?:\/\//i.test(url)) {
    throw new Refusal(
      "invalid_request",
      `${address} is not an address. Write HOST, HOST:PORT or a URL that starts with http.`,
    );
  }
  const { hostname, username } = new URL(url);
  if (username)
    throw new Refusal(
      "invalid_request",
      "Keep secrets out of the address: name the key's variable with --key-env.",
    );
  const provider = PROVIDERS.find((known) => new URL(known.url).hostname === hostname);
  if (provider) return [provider.url];
  if (url === address || /:\d+|\//.test(address.replace(/^\[.*\]/, ""))) return [url];
  const ports = new Set(["8080", ...discovery.urls.map((each) => new URL(each).port || "80")]);
  return [...ports].map((port) => `http://${hostname}:${port}`);
}

/** The first model server at the address, and which API it speaks. */
export async function findHost(
  hints: HostHints,
  config: Config,
  env: Env,
  network: Network,
  survey: Survey,
): Promise<FoundHost> {
  const dialect = oneOf("--dialect", DIALECTS, hints.dialect);
  const forced = oneOf("--api", APIS, hints.api) ?? (dialect && "anthropic");
  if (dialect && forced !== "anthropic")
    throw new Refusal("invalid_request", "--dialect goes with --api anthropic only.");
  if (
    hints.keyEnv !== undefined &&
    !(/^[A-Za-z_]\w*$/.test(hints.keyEnv) && env[hints.keyEnv]?.trim())
  ) {
    // Not repeated, in case the key itself was given.
    throw new Refusal(
      "invalid_request",
      "--key-env takes the name of a variable that is set and holds the key, such as OPENAI_API_KEY.",
    );
  }

  const failures: string[] = [];
  for (const url of urlsFor(hints.address?.trim(), config)) {
    const provider = PROVIDERS.find((known) => known.url === url);
    const as = (api: HostConfig["api"]): Endpoint =>
      endpointFor(
        nameForUrl(url),
        { url, api, dialect, api_key_env: hints.keyEnv ?? provider?.keyEnv },
        hints.address ? "config" : "discovered",
      );
    const only = forced ?? provider?.api;
    const first = as(only ?? "openai");
    const { answered, failure, models } = await survey.listing(first);
    let host = first;
    if (!only && answered) {
      if (await llamaCpp(network, first, models[0]?.name ?? "")) host = as("llama_cpp");
      else if (failure && !(await survey.listing(as("anthropic"))).failure) host = as("anthropic");
    }
    // A host whose API the user has named may have no list of models.
    const unlisted = forced !== undefined && failure?.status === 404;
    if (!failure || unlisted || !(await survey.listing(host)).failure) {
      return { host, models: (await survey.ranked(host)).map((model) => model.name) };
    }
    if (failure.error.kind === "auth" && hints.address) {
      throw new Refusal(
        "no_model",
        first.config.api_key_env
          ? failure.error.message
          : `${failure.problem} Name the variable that holds it with --key-env.`,
      );
    }
    failures.push(failure.problem);
  }
  throw new Refusal(
    "no_model",
    `No model server was found. ${failures.join(" ")} Start one, or give its address: chi bootstrap URL.`,
  );
}
