import type { Env } from "../config/paths.ts";
import type { Config } from "../config/schema.ts";
import { secretNames } from "../models/secrets.ts";

/** The environment without chi's tokens, the hosts' keys and the webhooks' secrets. */
export function withoutSecrets(env: Env, config: Config): Env {
  const secret = new Set([
    ...secretNames(config),
    ...config.webhooks.map((webhook) => webhook.secret_env),
  ]);
  const hidden = (name: string): boolean =>
    secret.has(name) || /^(CHI|SAMAGOTCHI)_(\w+_)?TOKEN(_FILE)?$/.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !hidden(name)));
}
