import type { Logger } from "../base/logger.ts";
import type { Env, Paths } from "../config/paths.ts";
import type { Config } from "../config/schema.ts";
import { type Endpoints, endpointsOf } from "./discovery/endpoints.ts";
import { inventory } from "./discovery/inventory.ts";
import { Survey } from "./discovery/survey.ts";
import { withFallback } from "./fallback.ts";
import { generate } from "./generate.ts";
import { newLessons } from "./quirks.ts";
import { resolveModel, type Scene } from "./resolve.ts";
import { createNetwork } from "./transport/network.ts";
import type { ModelCatalog, ModelTarget } from "./types.ts";

export interface ModelsOptions {
  /** Called on each use, so that an edited file takes effect. */
  config: () => Config;
  env: Env;
  paths: Paths;
  log: Logger;
}

export function createModels({ config: current, env, paths, log }: ModelsOptions): ModelCatalog {
  const network = createNetwork(current, env);
  const survey = new Survey(network, log);
  const shared = { paths, log, lessons: newLessons(), encoded: new WeakMap() };
  const downUntil = new Map<string, number>();
  const tables = new WeakMap<Config, Endpoints>();

  function scene(): Scene {
    const config = current();
    const endpoints = tables.get(config) ?? endpointsOf(config);
    tables.set(config, endpoints);
    return { config, endpoints, survey, network };
  }
  const resolve = async (name?: string, alias?: string): Promise<ModelTarget> =>
    resolveModel(scene(), name, alias);

  return {
    resolve,
    async facts(target) {
      const host = scene().endpoints.byName.get(target.host);
      return host ? survey.facts(host, target) : {};
    },
    list: async () => inventory(scene()),
    async generate(target, request, options) {
      const context = { ...scene(), ...shared };
      const plan = { names: context.config.fallback, resolve, downUntil };
      return withFallback(plan, target, request, options, (next) =>
        generate(context, next, request, options),
      );
    },
    close: () => network.close(),
  };
}
