import type { Env } from "../base/env.ts";
import { withGemKits } from "../gem/config/bundles.ts";
import { translateGemKeys } from "../gem/config/translate-keys.ts";
import type { Warn } from "../gem/config/tree.ts";
import { parseYamlTree } from "../gem/config/yaml.ts";
import { describeExpected, type Origins, refuseConfig } from "./mistakes.ts";
import { Config } from "./schema.ts";
import { TreeReader } from "./tree-reader.ts";
import { readVariables } from "./variables.ts";

export interface LoadedConfig {
  /** Whether there is a file. */
  exists: boolean;
  config: Config;
  warnings: string[];
  origins: Origins;
}

const MAX_WARNINGS = 100;

/**
 * Returns the config that a file's text and the environment give together. `text` is undefined
 * when there is no file. Throws the refusal `bad_config`.
 */
export function loadConfig(text: string | undefined, file: string, env: Env): LoadedConfig {
  const warnings = new Set<string>();
  const warn: Warn = (warning) => {
    if (warnings.size < MAX_WARNINGS) warnings.add(warning);
  };
  const reader = new TreeReader(Config, warn);
  const { origins } = reader;

  let values: unknown = {};
  if (text !== undefined) {
    const tree = parseYamlTree(text, file, warn);
    translateGemKeys(tree, warn);
    values = reader.read(Config, tree, []);
  }
  for (const { path, schema, tree } of readVariables(Config, env, warn)) {
    values = setAtPath(values, path, reader.read(schema, tree, path));
  }

  // Compiling a parser costs more than it saves on a schema that runs once.
  const parsed = Config.safeParse(values, { error: describeExpected, jitless: true });
  if (!parsed.success) throw refuseConfig(parsed.error.issues, origins, file);

  const config = parsed.data;
  applyThinkingVariable(config, origins);
  config.toolkit.kits = withGemKits(config.toolkit);
  return { exists: text !== undefined, config, warnings: [...warnings], origins };
}

/** Returns a copy of `base` with `value` at `path`. What should be a section and is not stays. */
function setAtPath(base: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;

  const section = base ?? {};
  if (typeof section !== "object" || Array.isArray(section)) return base;
  return { ...section, [key]: setAtPath(Reflect.get(section, key), rest, value) };
}

/** A level from the environment outranks those of hosts and models. One from the file does not. */
function applyThinkingVariable(config: Config, origins: Origins): void {
  const origin = origins.get("thinking.level");
  if (!origin || !("variable" in origin)) return;

  for (const settings of [...Object.values(config.hosts), ...Object.values(config.models)]) {
    delete settings.thinking;
  }
}
