import type { Env } from "../base/env.ts";
import type { Config } from "../config/schema.ts";
import { listHeaderVariables } from "../config/webhook-schema.ts";
import { PROVIDERS } from "./hosts/providers.ts";

/** The environment variables that hold model hosts' keys. */
export function secretNames(config: Pick<Config, "hosts">): string[] {
  const configured = Object.values(config.hosts).flatMap((host) => host.api_key_env ?? []);
  return [...new Set([...configured, ...PROVIDERS.map((provider) => provider.keyEnv)])];
}

/** The environment without chi's tokens, the hosts' keys and the webhooks' secrets. */
export function withoutSecrets(env: Env, config: Config): Env {
  const secret = new Set([
    ...secretNames(config),
    ...config.webhooks.map((webhook) => webhook.secret_env),
    ...config.webhooks.flatMap(listHeaderVariables),
  ]);
  const hidden = (name: string): boolean =>
    secret.has(name) || /^(CHI|SAMAGOTCHI)_(\w+_)?TOKEN(_FILE)?$/.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !hidden(name)));
}
