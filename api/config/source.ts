import { join } from "node:path";
import type { Env } from "../base/env.ts";
import { oncePerTick } from "../base/this-tick.ts";
import type { Path } from "../gem/config/tree.ts";
import { CachedFile } from "./cached-file.ts";
import { type LoadedConfig, loadConfig } from "./load.ts";
import { findNearestOrigin } from "./mistakes.ts";
import { type Paths, pathsFor } from "./paths.ts";
import type { Config } from "./schema.ts";
import { listSettings, type Setting } from "./settings.ts";

/**
 * How long the old config stands when the file is empty or gone. An editor may be saving it, and
 * meanwhile no call may be judged without its rules, and no webhook forgotten.
 */
const SAVING_MS = 1000;

/**
 * The config in force: config.yml as it is now, under the environment. When the file has a
 * mistake, each method throws the refusal `bad_config`.
 */
export class ConfigSource {
  readonly paths: Paths;
  readonly file: string;
  private readonly cache: CachedFile<LoadedConfig>;
  private lastValid?: Config;
  private readonly refresh = oncePerTick(() => {
    const loaded = this.cache.result();
    if (!(loaded instanceof Error)) this.lastValid = loaded.config;
  });

  constructor(env: Env) {
    this.paths = pathsFor(env);
    this.file = join(this.paths.config, "config.yml");
    this.cache = new CachedFile(this.file, (text) => loadConfig(text, this.file, env), SAVING_MS);
  }

  /** Costs one stat, and returns the same object until the file's text changes. */
  get(): Config {
    this.lastValid = this.cache.get().config;
    return this.lastValid;
  }

  /** Like `get`, but falls back on the last valid config, so that a turn outlasts a typo. */
  latest(): Config {
    this.refresh();
    return this.lastValid ?? this.get();
  }

  /** Returns the settings and the warnings, with secrets hidden. */
  report(): { exists: boolean; warnings: string[]; settings: Setting[] } {
    const loaded = this.cache.get();
    return { exists: loaded.exists, warnings: loaded.warnings, settings: listSettings(loaded) };
  }

  /** Returns the line of a key, or else of the nearest section around it that the file has. */
  lineOf(path: Path): number | undefined {
    const origin = findNearestOrigin(this.cache.get().origins, path);
    return origin && "line" in origin ? origin.line : undefined;
  }
}
