import { isObject, type Json, objectOf } from "../../base/json.ts";
import type { ModelSettings } from "../../config/model-schema.ts";
import type { Config } from "../../config/schema.ts";
import type { ThinkingLevel } from "../../contract/common.ts";
import type { ModelTarget } from "../types.ts";
import type { Endpoint } from "./endpoints.ts";

// The address among them may hold a password.
const HOST_ONLY = [
  "url",
  "host",
  "port",
  "api",
  "api_key_env",
  "auth",
  "dialect",
  "enabled",
  "remote",
  "first_token_timeout",
  "file",
];

export function aliasesOf(config: Config, host: string, name: string): string[] {
  const aliases = Object.entries(config.model_aliases);
  return aliases
    .filter(([, meant]) => meant === name || meant === `${host}:${name}`)
    .map(([alias]) => alias);
}

/** Keeps nulls, which later remove fields from the request. */
function merged(base: Json, over: Json): Json {
  const entries = Object.entries(over).map(([key, value]) => [
    key,
    isObject(value) ? merged(objectOf(base[key]), value) : value,
  ]);
  return { ...base, ...Object.fromEntries(entries) };
}

/** An alias's settings apply only when the model is chosen by it, so that two aliases can set one model up two ways. */
export function targetFor(
  config: Config,
  host: Endpoint,
  name: string,
  alias?: string,
): ModelTarget {
  const id = `${host.name}:${name}`;
  const { models: declared, ...rest } = host.config;
  const ofHost = Object.fromEntries(
    Object.entries(rest).filter(([key]) => !HOST_ONLY.includes(key)),
  );
  const entries = Object.entries(config.models);
  const named = [
    name,
    ...aliasesOf(config, host.name, name).filter((each) => each === alias),
    id,
  ].flatMap((key) =>
    entries
      .filter(([candidate]) => candidate.toLowerCase() === key.toLowerCase())
      .map(([, entry]) => entry),
  );
  const price = Array.isArray(declared) ? undefined : declared?.[name]?.price;
  const settings: ModelSettings = price ? { ...ofHost, price } : ofHost;
  for (const layer of named) {
    const sampling =
      settings.sampling && layer.sampling && merged(settings.sampling, layer.sampling);
    Object.assign(settings, layer, sampling && { sampling });
  }
  return { id, host: host.name, name, settings, ...(alias && { alias }) };
}

/** The session's own level wins over the model's, and that over the config's. */
export function thinkingLevel<Own>(
  config: Config,
  { settings }: ModelTarget,
  own?: Own,
): Own | ThinkingLevel {
  return own ?? settings.thinking ?? config.thinking.level;
}
