import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { DEMO, declaredModels, type Endpoint, type Endpoints } from "../hosts/endpoints.ts";
import { PROVIDERS } from "../hosts/providers.ts";
import { targetFor } from "../hosts/target.ts";
import type { Network } from "../transport/network.ts";
import type { ModelTarget } from "../types.ts";
import type { Survey } from "./host-inspector.ts";

export interface Scene {
  config: Config;
  endpoints: Endpoints;
  survey: Survey;
  network: Network;
}

/** The hosts among which chi may choose: the config's, or with none there, whatever discovery can find. */
export function candidates({ endpoints, network }: Scene): Endpoint[] {
  if (endpoints.configured.length > 0) return endpoints.configured;
  return [...endpoints.nearby, ...endpoints.providers.filter((host) => network.keyOf(host))];
}

/** Hosts and aliases may be written in any case. The exact spelling wins. */
function spelling(given: string, names: readonly string[]): string | undefined {
  return names.includes(given)
    ? given
    : names.find((name) => name.toLowerCase() === given.toLowerCase());
}

export async function resolveModel(
  scene: Scene,
  typed?: string,
  chosenBy?: string,
): Promise<ModelTarget> {
  const { config, endpoints } = scene;
  const given = typed?.trim() || config.default.model?.trim();
  if (!given) return choose(scene);
  const known = spelling(given, Object.keys(config.model_aliases));
  const asked = known ?? given;
  const aliased = known && config.model_aliases[known];
  const name = aliased ?? asked;
  const target =
    onNamedHost(scene, name, aliased === undefined) ?? (await onAnyHost(scene, name, asked));
  const alias = aliased === undefined ? chosenBy : asked;
  const host = endpoints.byName.get(target.host);
  return alias && host ? targetFor(config, host, target.name, alias) : target;
}

function onNamedHost(
  { config, endpoints }: Scene,
  name: string,
  mayAlias: boolean,
): ModelTarget | undefined {
  if (name === "demo") return targetFor(config, DEMO, name);
  const [, typed = "", model = ""] = /^([^:]*):(.*)$/s.exec(name) ?? [];
  const prefix =
    spelling(typed, [...Object.keys(config.hosts), ...endpoints.byName.keys()]) ?? typed;
  const host = endpoints.byName.get(prefix);
  if (!host) {
    if (Object.hasOwn(config.hosts, prefix)) {
      throw new Refusal(
        "no_model",
        `The host ${prefix} has \`enabled: false\` in config.yml. Pick another model.`,
      );
    }
    // Any other colon may belong to the id, as in qwen3:8b.
    if (!model.includes("/") && !PROVIDERS.some((provider) => provider.name === prefix))
      return undefined;
    const known = endpoints.configured.map((each) => each.name).join(", ") || "none";
    throw new Refusal(
      "no_model",
      `No host is named ${prefix} (config.yml has: ${known}). Add it with \`chi bootstrap URL\`.`,
    );
  }
  if (!model)
    throw new Refusal("no_model", `Name a model after "${prefix}:". \`chi models\` lists them.`);
  const aliases = config.model_aliases;
  // A name that an alias stands for is a real id, and must resolve to itself.
  const isId = Object.values(aliases).some((meant) => meant === model || meant === name);
  const meant = mayAlias && !isId && Object.hasOwn(aliases, model) ? aliases[model] : undefined;
  if (meant === undefined) return targetFor(config, host, model);
  const [, other = "", rest = ""] = /^([^:]*):(.*)$/s.exec(meant) ?? [];
  if (!endpoints.byName.has(other)) return targetFor(config, host, meant, model);
  return other === prefix ? targetFor(config, host, rest, model) : targetFor(config, host, model);
}

async function onAnyHost(scene: Scene, name: string, asked: string): Promise<ModelTarget> {
  const { config, endpoints, survey } = scene;
  const [first, second] = endpoints.configured;
  const declaring = endpoints.configured.find((host) => declaredModels(host).includes(name));
  const settled = declaring ?? (second && asked !== config.default.model ? undefined : first);
  if (settled) return targetFor(config, settled, name);

  const looks = candidates(scene).map((host) => ({ host, listing: survey.listing(host) }));
  let running: Endpoint | undefined;
  for (const { host, listing } of looks) {
    const { models } = await listing;
    if (models.some((model) => model.name === name || model.name === `${name}:latest`)) {
      return targetFor(config, host, name);
    }
    // llama.cpp answers to any name. A name that nobody lists never goes to a provider by guess.
    if (models.length > 0 && !host.remote) running ??= host;
  }
  const host = first ?? running;
  if (!host) throw noModel(scene, `No host serves ${name}.`);
  return targetFor(config, host, name);
}

async function choose(scene: Scene): Promise<ModelTarget> {
  const { config, endpoints, survey } = scene;
  const pick = (host: Endpoint, name: string, why: string): ModelTarget => ({
    ...targetFor(config, host, name),
    chosen: `Using ${host.name}:${name}, ${why}. Set default.model in config.yml to choose another.`,
  });
  const looks = candidates(scene).map((host) => {
    const provider =
      endpoints.providers.includes(host) && PROVIDERS.find(({ name }) => name === host.name);
    const [declared] = declaredModels(host);
    return {
      host,
      provider,
      declared,
      listing: provider || declared ? undefined : survey.listing(host),
    };
  });
  const failures: string[] = [];
  for (const { host, provider, declared, listing } of looks) {
    if (provider) return pick(host, provider.model, `because ${provider.keyEnv} is set`);
    if (declared) return pick(host, declared, "the first model in config.yml");
    const { failure, answered, models = [] } = (await listing) ?? {};
    const [best] = models.length > 0 ? await survey.ranked(host) : [];
    if (best) return pick(host, best.name, `found at ${host.root}`);
    if (answered || host.source === "config")
      failures.push(failure?.error.message ?? `${host.name} (${host.root}) has no chat model.`);
  }
  throw noModel(scene, ["No model is set and none was found.", ...failures].join(" "));
}

function noModel({ config, endpoints }: Scene, what: string): Refusal {
  const keys = PROVIDERS.map((provider) => provider.keyEnv).join(" or ");
  const looked = endpoints.nearby.map((host) => host.root).join(", ") || "no address";
  const discovering = config.discovery.enabled && endpoints.configured.length === 0;
  const found = discovering
    ? `Start llama.cpp, Ollama, LM Studio or vLLM (chi looks at ${looked}), or set ${keys}. `
    : "";
  const ways =
    "`chi bootstrap URL` sets up a model server. To try chi without a model, use `--model demo`.";
  return new Refusal("no_model", `${what} ${found}${ways}`);
}
