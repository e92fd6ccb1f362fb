import type { Host, Model } from "../../contract/models.ts";
import { Refusal } from "../../contract/refusal.ts";
import { DEMO, type Endpoint, listDeclaredModels } from "../hosts/endpoints.ts";
import { createTarget, listAliases } from "../hosts/target.ts";
import type { ModelTarget } from "../types.ts";
import { type DiscoveryContext, listCandidates, resolveModel } from "./resolve.ts";

/** Returns every host and its models, as they are now. */
export async function listInventory(
  context: DiscoveryContext,
): Promise<{ hosts: Host[]; models: Model[] }> {
  const hasDemo = context.endpoints.byName.get(DEMO.name) === DEMO;
  const endpoints = hasDemo ? [...listCandidates(context), DEMO] : listCandidates(context);

  // All that follows shares these requests, so that a host that is down is waited for once.
  const listings = endpoints.map((host) => context.inspector.getListing(host, { fresh: true }));
  const defaultModel = findDefaultModel(context);
  const [described] = await Promise.all([
    Promise.all(endpoints.map((host) => describeHost(context, host, defaultModel))),
    ...listings,
  ]);

  const present = described.filter(({ host }) => !isEmptyAddress(host));
  return {
    hosts: present.map(({ host }) => host),
    models: present.flatMap(({ models }) => models),
  };
}

/** Whether this is only an address that discovery tried, and found no model server at. */
function isEmptyAddress({ source, api_key_env, detail }: Host): boolean {
  return source === "discovered" && !api_key_env && detail !== undefined;
}

async function findDefaultModel(context: DiscoveryContext): Promise<ModelTarget | undefined> {
  try {
    return await resolveModel(context);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

async function describeHost(
  { config, inspector }: DiscoveryContext,
  endpoint: Endpoint,
  pendingDefault: Promise<ModelTarget | undefined>,
): Promise<{ host: Host; models: Model[] }> {
  const { failure, answered: reachable } = await inspector.getListing(endpoint);
  const ranked = failure ? [] : await inspector.rankModels(endpoint);
  const served = new Map(ranked.map((model) => [model.name, model]));

  const defaultModel = await pendingDefault;
  const names = new Set([...served.keys(), ...listDeclaredModels(endpoint)]);
  if (defaultModel?.host === endpoint.name) names.add(defaultModel.name);

  const models = [...names].map((name): Model => {
    const { id, settings } = createTarget(config, endpoint, name);
    return {
      id,
      host: endpoint.name,
      name,
      default: id === defaultModel?.id,
      aliases: listAliases(config, endpoint.name, name),
      context_window: settings.window_tokens ?? served.get(name)?.window,
      vision: settings.vision ?? served.get(name)?.vision,
      reachable,
    };
  });

  const host = {
    name: endpoint.name,
    url: endpoint.base || undefined,
    api: endpoint.api,
    source: endpoint.source,
    api_key_env: endpoint.config.api_key_env,
    reachable,
    detail: failure?.error.message,
    models: [...names],
  };
  return { host, models };
}
