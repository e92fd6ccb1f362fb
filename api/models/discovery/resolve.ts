import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { DEMO, type Endpoint, type Endpoints, listDeclaredModels } from "../hosts/endpoints.ts";
import { PROVIDERS } from "../hosts/providers.ts";
import { createTarget } from "../hosts/target.ts";
import type { Network } from "../transport/network.ts";
import type { ModelTarget } from "../types.ts";
import type { HostInspector } from "./host-inspector.ts";

/** The parts of a catalog that finding a model needs. */
export interface DiscoveryContext {
  config: Config;
  endpoints: Endpoints;
  inspector: HostInspector;
  network: Network;
}

/** Returns the hosts among which chi may choose: the config's, or else those of discovery. */
export function listCandidates({ endpoints, network }: DiscoveryContext): Endpoint[] {
  if (endpoints.configured.length > 0) return endpoints.configured;
  return [...endpoints.nearby, ...endpoints.providers.filter((host) => network.getApiKey(host))];
}

/**
 * Finds the model that a name means, or the default one. `savedAlias` is the alias by which a
 * saved id was once chosen. Throws the refusal `no_model`.
 */
export async function resolveModel(
  context: DiscoveryContext,
  typed?: string,
  savedAlias?: string,
): Promise<ModelTarget> {
  const { config, endpoints } = context;
  const given = typed?.trim() || config.default.model?.trim();
  if (!given) return chooseModel(context);

  const typedAlias = matchName(given, Object.keys(config.model_aliases));
  const name = (typedAlias && config.model_aliases[typedAlias]) ?? given;
  const isDefault = (typedAlias ?? given) === config.default.model;
  const target =
    findOnNamedHost(context, name, { expandAlias: !typedAlias }) ??
    (await findOnAnyHost(context, name, { isDefault }));

  const alias = typedAlias ?? savedAlias;
  const host = endpoints.byName.get(target.host);
  return alias && host ? createTarget(config, host, target.name, alias) : target;
}

/** Hosts and aliases may be written in any case. The exact spelling wins. */
function matchName(given: string, names: readonly string[]): string | undefined {
  if (names.includes(given)) return given;
  return names.find((name) => name.toLowerCase() === given.toLowerCase());
}

/** Splits at the first colon. Both parts are empty when there is none. */
function splitId(id: string): { prefix: string; rest: string } {
  const [, prefix = "", rest = ""] = /^([^:]*):(.*)$/s.exec(id) ?? [];
  return { prefix, rest };
}

/** Resolves `host:model`. Returns undefined when the name does not begin with a host. */
function findOnNamedHost(
  context: DiscoveryContext,
  name: string,
  { expandAlias }: { expandAlias: boolean },
): ModelTarget | undefined {
  const { config, endpoints } = context;
  if (name === "demo") return createTarget(config, DEMO, name);

  const { prefix, rest: model } = splitId(name);
  const hostNames = [...Object.keys(config.hosts), ...endpoints.byName.keys()];
  const hostName = matchName(prefix, hostNames) ?? prefix;
  const host = endpoints.byName.get(hostName);
  if (!host) {
    refuseMissingHost(context, hostName, model);
    return undefined;
  }
  if (!model) {
    throw new Refusal("no_model", `Name a model after "${hostName}:". \`chi models\` lists them.`);
  }

  // A name that an alias stands for is a real id, and must resolve to itself.
  const isId = Object.values(config.model_aliases).some((id) => id === model || id === name);
  const aliased = expandAlias && !isId ? findAliasOnHost(context, host, model) : undefined;
  return aliased ?? createTarget(config, host, model);
}

/** Throws if the prefix must have meant a host. Otherwise it is part of an id, as in qwen3:8b. */
function refuseMissingHost(
  { config, endpoints }: DiscoveryContext,
  prefix: string,
  model: string,
): void {
  if (Object.hasOwn(config.hosts, prefix)) {
    throw new Refusal(
      "no_model",
      `The host ${prefix} has \`enabled: false\` in config.yml. Pick another model.`,
    );
  }

  if (model.includes("/") || PROVIDERS.some(({ name }) => name === prefix)) {
    const known = endpoints.configured.map(({ name }) => name).join(", ") || "none";
    throw new Refusal(
      "no_model",
      `No host is named ${prefix} (config.yml has: ${known}). Add it with \`chi bootstrap URL\`.`,
    );
  }
}

/** Resolves `host:alias`, unless the alias stands for a model on another host. */
function findAliasOnHost(
  { config, endpoints }: DiscoveryContext,
  host: Endpoint,
  alias: string,
): ModelTarget | undefined {
  const id = Object.hasOwn(config.model_aliases, alias) ? config.model_aliases[alias] : undefined;
  if (id === undefined) return undefined;

  const { prefix, rest } = splitId(id);
  if (!endpoints.byName.has(prefix)) return createTarget(config, host, id, alias);
  return prefix === host.name ? createTarget(config, host, rest, alias) : undefined;
}

/** Resolves a bare id. Hosts are asked only when the config leaves a choice between them. */
async function findOnAnyHost(
  context: DiscoveryContext,
  name: string,
  { isDefault }: { isDefault: boolean },
): Promise<ModelTarget> {
  const { config, endpoints, inspector } = context;
  const { configured } = endpoints;
  const [defaultHost] = configured;

  const declaring = configured.find((host) => listDeclaredModels(host).includes(name));
  if (declaring) return createTarget(config, declaring, name);
  if (defaultHost && (isDefault || configured.length === 1)) {
    return createTarget(config, defaultHost, name);
  }

  const requests = listCandidates(context).map((host) => ({
    host,
    listing: inspector.getListing(host),
  }));
  let runningLocally: Endpoint | undefined;
  for (const { host, listing } of requests) {
    const served = (await listing).models.map((model) => model.name);
    if (served.includes(name) || served.includes(`${name}:latest`)) {
      return createTarget(config, host, name);
    }

    // llama.cpp answers to any name. A name that nobody lists never goes to a provider by guess.
    const mayGuess = !host.remote && !endpoints.providers.includes(host);
    if (served.length > 0 && mayGuess) runningLocally ??= host;
  }

  const host = defaultHost ?? runningLocally;
  if (!host) throw refuseNoModel(context, `No host serves ${name}.`);
  return createTarget(config, host, name);
}

/** Picks a model when nothing names one: the best of the first host that has any. */
async function chooseModel(context: DiscoveryContext): Promise<ModelTarget> {
  const { config, inspector } = context;
  const choose = (host: Endpoint, name: string, reason: string): ModelTarget => {
    const target = createTarget(config, host, name);
    const advice = "Set default.model in config.yml to choose another.";
    return { ...target, chosen: `Using ${target.id}, ${reason}. ${advice}` };
  };

  const requests = listCandidates(context).map((host) => {
    const preset = findPresetModel(context, host);
    return { host, preset, listing: preset ? undefined : inspector.getListing(host) };
  });

  const problems = ["No model is set and none was found."];
  for (const { host, preset, listing } of requests) {
    if (preset) return choose(host, preset.name, preset.reason);

    const { failure, answered, models = [] } = (await listing) ?? {};
    const [best] = models.length > 0 ? await inspector.rankModels(host) : [];
    if (best) return choose(host, best.name, `found at ${host.root}`);

    if (answered || host.source === "config") {
      problems.push(failure?.error.message ?? `${host.name} (${host.root}) has no chat model.`);
    }
  }
  throw refuseNoModel(context, problems.join(" "));
}

/** Returns the model to take from a host without asking it, where there is one. */
function findPresetModel(
  { endpoints }: DiscoveryContext,
  host: Endpoint,
): { name: string; reason: string } | undefined {
  const provider = PROVIDERS.find(({ name }) => name === host.name);
  if (provider && endpoints.providers.includes(host)) {
    return { name: provider.model, reason: `because ${provider.keyEnv} is set` };
  }

  const [name] = listDeclaredModels(host);
  return name ? { name, reason: "the first model in config.yml" } : undefined;
}

function refuseNoModel({ config, endpoints }: DiscoveryContext, problem: string): Refusal {
  const sentences = [problem];

  if (config.discovery.enabled && endpoints.configured.length === 0) {
    const keys = PROVIDERS.map(({ keyEnv }) => keyEnv).join(" or ");
    const urls = endpoints.nearby.map(({ root }) => root).join(", ") || "no address";
    sentences.push(
      `Start llama.cpp, Ollama, LM Studio or vLLM (chi looks at ${urls}), or set ${keys}.`,
    );
  }

  sentences.push(
    "`chi bootstrap URL` sets up a model server.",
    "To try chi without a model, use `--model demo`.",
  );
  return new Refusal("no_model", sentences.join(" "));
}
