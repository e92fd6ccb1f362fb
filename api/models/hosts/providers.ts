import type { Env } from "../../base/env.ts";

/** A public API that needs no configuration beyond its key. */
export interface Provider {
  name: string;
  url: string;
  api: "openai" | "anthropic";
  /** The variable that holds the key. */
  keyEnv: string;
  /** The variables with which its own SDKs are pointed at a gateway. The first that is set wins. */
  urlEnvs: readonly string[];
  /** What chi takes when nothing names a model. */
  model: string;
}

/** In the order in which discovery tries them. */
export const PROVIDERS: readonly Provider[] = [
  {
    name: "anthropic",
    url: "https://api.anthropic.com/v1",
    api: "anthropic",
    keyEnv: "ANTHROPIC_API_KEY",
    urlEnvs: ["ANTHROPIC_BASE_URL"],
    model: "claude-sonnet-5-6",
  },
  {
    name: "openai",
    url: "https://api.openai.com/v1",
    api: "openai",
    keyEnv: "OPENAI_API_KEY",
    urlEnvs: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    model: "gpt-6.2-sol",
  },
  {
    name: "openrouter",
    url: "https://openrouter.ai/api/v1",
    api: "openai",
    keyEnv: "OPENROUTER_API_KEY",
    urlEnvs: ["OPENROUTER_BASE_URL", "OPENROUTER_API_BASE"],
    model: "openrouter/auto",
  },
];

/** Returns the provider whose public API is on that host name. */
export function findProvider(hostname: string): Provider | undefined {
  return PROVIDERS.find(({ url }) => new URL(url).hostname === hostname);
}

/** Returns the gateway to which the environment says that a provider's key belongs, if any. */
export function findGateway(
  { urlEnvs }: Provider,
  env: Env,
): { variable: string; url: string } | undefined {
  for (const variable of urlEnvs) {
    const url = env[variable]?.trim();
    if (url) return { variable, url };
  }
  return undefined;
}
