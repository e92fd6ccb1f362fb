import { isObject, type Json, objectOf } from "../../base/json.ts";
import { ModelSettings } from "../../config/model-schema.ts";
import type { Config } from "../../config/schema.ts";
import type { ThinkingLevel } from "../../contract/common.ts";
import type { ModelTarget } from "../types.ts";
import type { Endpoint } from "./endpoints.ts";

/**
 * Returns a model on a host, with its settings. Those of an alias apply only when the model is
 * chosen by it, so that two aliases can set one model up in two ways.
 */
export function createTarget(
  config: Config,
  host: Endpoint,
  name: string,
  alias?: string,
): ModelTarget {
  const id = `${host.name}:${name}`;
  const isChosenByAlias = alias && listAliases(config, host.name, name).includes(alias);
  const keys = isChosenByAlias ? [name, alias, id] : [name, id];

  const settings = getHostSettings(host, name);
  for (const layer of keys.flatMap((key) => findModelSettings(config, key))) {
    const { sampling: earlier } = settings;
    Object.assign(settings, layer);
    if (earlier && layer.sampling) settings.sampling = mergeSampling(earlier, layer.sampling);
  }

  return { id, host: host.name, name, settings, ...(alias && { alias }) };
}

/** Returns the aliases that stand for a model. */
export function listAliases(config: Config, host: string, name: string): string[] {
  return Object.entries(config.model_aliases)
    .filter(([, model]) => model === name || model === `${host}:${name}`)
    .map(([alias]) => alias);
}

/** Returns the session's `own` level, or else the model's, or else the config's. */
export function thinkingLevel<Own>(
  config: Config,
  { settings }: ModelTarget,
  own?: Own,
): Own | ThinkingLevel {
  return own ?? settings.thinking ?? config.thinking.level;
}

/** Leaves out the keys that only a host has. One is its address, which may hold a password. */
function getHostSettings({ config }: Endpoint, model: string): ModelSettings {
  const entries = Object.entries(config).filter(([key]) => key in ModelSettings.shape);
  const settings: ModelSettings = Object.fromEntries(entries);

  const price = Array.isArray(config.models) ? undefined : config.models?.[model]?.price;
  return price ? { ...settings, price } : settings;
}

function findModelSettings({ models }: Config, key: string): ModelSettings[] {
  return Object.entries(models)
    .filter(([written]) => written.toLowerCase() === key.toLowerCase())
    .map(([, settings]) => settings);
}

/** Keeps nulls, which later remove fields from the request. */
function mergeSampling(base: Json, over: Json): Json {
  const merged = { ...base };
  for (const [key, value] of Object.entries(over)) {
    merged[key] = isObject(value) ? mergeSampling(objectOf(base[key]), value) : value;
  }
  return merged;
}
