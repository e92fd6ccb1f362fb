import type { Config } from "../config/schema.ts";
import { PROVIDERS } from "./hosts/providers.ts";

/** The environment variables that hold model hosts' keys. */
export function secretNames(config: Pick<Config, "hosts">): string[] {
  const configured = Object.values(config.hosts).flatMap((host) => host.api_key_env ?? []);
  return [...new Set([...configured, ...PROVIDERS.map((provider) => provider.keyEnv)])];
}
