import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/schema.ts";
import { Refusal } from "../contract/refusal.ts";
import { Survey } from "./discovery/host-inspector.ts";
import { inventory } from "./discovery/inventory.ts";
import { resolveModel, type Scene } from "./discovery/resolve.ts";
import { generate } from "./generation/generate.ts";
import { type Endpoints, endpointsOf } from "./hosts/endpoints.ts";
import { newLessons } from "./protocols/quirks.ts";
import { withFallback } from "./recovery/fallback.ts";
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

/** Refuses images for a model that is known not to see them. */
export async function checkVision(models: ModelCatalog, target: ModelTarget): Promise<void> {
  if ((await models.facts(target)).vision !== false) return;
  const why =
    target.settings.vision === false ? "the config says `vision: false`" : "its server says so";
  throw new Refusal(
    "no_vision",
    `${target.id} cannot see images (${why}). Send text, or pick another with --model.`,
  );
}
