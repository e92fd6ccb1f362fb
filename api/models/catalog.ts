import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/schema.ts";
import { Refusal } from "../contract/refusal.ts";
import { HostInspector } from "./discovery/host-inspector.ts";
import { listInventory } from "./discovery/inventory.ts";
import { type DiscoveryContext, resolveModel } from "./discovery/resolve.ts";
import { createGenerationState } from "./generation/context.ts";
import { generateReply } from "./generation/generate.ts";
import { type Endpoints, listEndpoints } from "./hosts/endpoints.ts";
import { FallbackPolicy } from "./recovery/fallback.ts";
import { Network } from "./transport/network.ts";
import type { ModelCatalog, ModelTarget } from "./types.ts";

export interface ModelsOptions {
  /** Called on each use, so that an edited file takes effect. */
  config: () => Config;
  env: Env;
  paths: Paths;
  log: Logger;
}

/** Creates a catalog, which keeps its connections and what it learns until it is closed. */
export function createModels({ config: getConfig, env, paths, log }: ModelsOptions): ModelCatalog {
  const network = new Network(getConfig, env);
  const inspector = new HostInspector(network, log);
  const fallback = new FallbackPolicy(resolve);
  const state = createGenerationState();
  const endpointsByConfig = new WeakMap<Config, Endpoints>();

  function getContext(): DiscoveryContext {
    const config = getConfig();
    const endpoints = endpointsByConfig.get(config) ?? listEndpoints(config, env);
    endpointsByConfig.set(config, endpoints);
    return { config, endpoints, inspector, network };
  }

  async function resolve(name?: string, alias?: string): Promise<ModelTarget> {
    return resolveModel(getContext(), name, alias);
  }

  return {
    resolve,

    async facts(target) {
      const host = getContext().endpoints.byName.get(target.host);
      return host ? inspector.getFacts(host, target) : {};
    },

    list: async () => listInventory(getContext()),

    async generate(target, request, options) {
      const context = { ...getContext(), paths, log, state };
      const fallbacks = context.config.fallback;

      // A wait that was left to the caller would change the model, as any failure does.
      const attempt = fallbacks.length > 0 ? { ...options, willWaitOut: undefined } : options;
      return fallback.run(target, fallbacks, request, options, (model) =>
        generateReply(context, model, request, attempt),
      );
    },

    close() {
      for (const queue of state.queues.values()) queue.close();
      return network.close();
    },
  };
}

/** Throws the refusal `no_vision` for a model that is known not to see images. */
export async function checkVision(models: ModelCatalog, target: ModelTarget): Promise<void> {
  const { vision } = await models.facts(target);
  if (vision !== false) return;

  const reason =
    target.settings.vision === false ? "the config says `vision: false`" : "its server says so";
  throw new Refusal(
    "no_vision",
    `${target.id} cannot see images (${reason}). Send text, or choose another model.`,
  );
}
