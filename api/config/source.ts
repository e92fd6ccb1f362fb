import { join } from "node:path";
import type { Env } from "../base/env.ts";
import type { Path } from "../gem/config/tree.ts";
import { CachedFile } from "./cached-file.ts";
import { type Loaded, loadConfig, nearestOrigin } from "./load.ts";
import { type Paths, pathsFor } from "./paths.ts";
import type { Config } from "./schema.ts";
import { listSettings, type Setting } from "./settings.ts";

/** So that no call is judged without its rules, and no webhook is forgotten, while the file is being saved. */
const SAVING_MS = 1000;

/** The config in force: config.yml as it is now, under the environment. Each method refuses a mistake as `bad_config`. */
export class ConfigSource {
  readonly paths: Paths;
  readonly file: string;
  private readonly loaded: CachedFile<Loaded>;
  private good?: Config;
  private lookedJustNow = false;

  constructor(env: Env) {
    this.paths = pathsFor(env);
    this.file = join(this.paths.config, "config.yml");
    this.loaded = new CachedFile(this.file, (text) => loadConfig(text, this.file, env), SAVING_MS);
  }

  /** Costs one stat, and returns the same object until the file's text changes. */
  get(): Config {
    this.good = this.loaded.get().config;
    return this.good;
  }

  /** As `get`, but while the file has a mistake, the last config that had none: a running turn outlasts a typo. */
  latest(): Config {
    if (this.good && this.lookedJustNow) return this.good;
    const loaded = this.loaded.result();
    if (!(loaded instanceof Error)) this.good = loaded.config;
    this.lookedJustNow = true;
    // After the promises that are ready now, and before the process hears anything new.
    queueMicrotask(() => process.nextTick(() => (this.lookedJustNow = false)));
    return this.good ?? this.get();
  }

  /** Holds no secret. */
  report(): { exists: boolean; warnings: string[]; settings: Setting[] } {
    const loaded = this.loaded.get();
    return { exists: loaded.exists, warnings: loaded.warnings, settings: listSettings(loaded) };
  }

  /** The line of a key, or else of the nearest section around it that the file has. */
  lineOf(path: Path): number | undefined {
    const origin = nearestOrigin(this.loaded.get().origins, path);
    return origin && "line" in origin ? origin.line : undefined;
  }
}
