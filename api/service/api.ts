import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import { openLog } from "../config/log-file.ts";
import { ConfigSource } from "../config/source.ts";
import type { Receipt, Sender } from "../contract/sender.ts";
import { createModels } from "../models/catalog.ts";
import type { ModelCatalog } from "../models/types.ts";
import type { Store } from "../store/store.ts";
import { WorkerGateway } from "../worker/gateway.ts";
import { installedVersion } from "../worker/install.ts";

/** What the service functions work with. A server has one, and so has each local command. */
export interface Api {
  env: Env;
  version: string;
  config: ConfigSource;
  log: Logger;
  store: Store;
  workers: WorkerGateway;
  models: ModelCatalog;
}

/** Enough for any process to tell later whether a token has been revoked. */
export interface Credential {
  id: string;
  file?: string;
}

/** One caller's request, whatever transport it came by. */
export interface CallContext {
  api: Api;
  /** The caller, as events record it. */
  by: Sender;
  /** The token that was presented, and the server's `--token-file`. A local command has none. */
  credential?: Credential;
  /** Set when the request has an idempotency key. */
  receipt?: Receipt;
  /**
   * Marks the request as one that lasts. The signal aborts when the client hangs up, its token is
   * revoked or the server shuts down.
   */
  getAbortSignal(): AbortSignal;
}

/** Opens the config and the store that `env` names. It starts no worker. */
export function createApi(env: Env, logName: string): Api {
  const config = new ConfigSource(env);
  const log = createLazyLogger(config, logName);
  const models = createModels({ config: () => config.get(), env, paths: config.paths, log });
  const workers = new WorkerGateway(env, config.paths.state, log);

  return { env, version: installedVersion(), config, log, store: workers.store, workers, models };
}

/** Closes this process's connections. Workers and their turns go on. */
export async function closeApi({ workers, models }: Api): Promise<void> {
  workers.close();
  await models.close();
}

/** Most local commands log nothing, so the file is opened at the first line. */
function createLazyLogger(config: ConfigSource, name: string): Logger {
  let logger: Logger | undefined;
  const getLogger = (): Logger => {
    logger ??= openLog(config.paths, name, config.latest().log.level);
    return logger;
  };

  return {
    debug: (fields, message) => getLogger().debug(fields, message),
    info: (fields, message) => getLogger().info(fields, message),
    warn: (fields, message) => getLogger().warn(fields, message),
    error: (fields, message) => getLogger().error(fields, message),
  };
}
