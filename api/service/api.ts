import type { Logger } from "../base/logger.ts";
import { openLog } from "../config/log-file.ts";
import type { Env } from "../config/paths.ts";
import { ConfigSource } from "../config/source.ts";
import type { Scope } from "../contract/common.ts";
import type { Sender } from "../contract/events.ts";
import { createModels } from "../models/catalog.ts";
import type { ModelCatalog } from "../models/types.ts";
import { Hub } from "../worker/hub.ts";
import { installedVersion } from "../worker/install.ts";

/** What handlers work with. A server has one, and so has each local command. */
export interface Api {
  env: Env;
  version: string;
  config: ConfigSource;
  log: Logger;
  hub: Hub;
  models: ModelCatalog;
}

/** Who is calling. */
export interface Caller extends Sender {
  scope: Scope;
  /** Tells a token from a later one of the same name. */
  tokenId: string;
}

export function openApi(env: Env, logName: string): Api {
  const config = new ConfigSource(env);
  let opened: Logger | undefined;
  // Most local commands log nothing, so they need not open a log.
  const at =
    (level: keyof Logger) =>
    (fields: object, message: string): void => {
      opened ??= openLog(config.paths, logName, config.latest().log.level);
      opened[level](fields, message);
    };
  const log = { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
  const models = createModels({ config: () => config.get(), env, paths: config.paths, log });
  return {
    env,
    version: installedVersion(),
    config,
    log,
    hub: new Hub(env, config.paths.state, log),
    models,
  };
}

export async function closeApi({ hub, models }: Api): Promise<void> {
  hub.close();
  await models.close();
}
