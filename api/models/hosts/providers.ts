export interface Provider {
  name: string;
  url: string;
  api: "openai" | "anthropic";
  keyEnv: string;
  /** What chi takes when nothing names a model. */
  model: string;
}

/** Hosts that need no configuration beyond their key, in the order in which discovery tries them. */
export const PROVIDERS: readonly Provider[] = [
  {
    name: "anthropic",
    url: "https://api.anthropic.com/v1",
    api: "anthropic",
    keyEnv: "ANTHROPIC_API_KEY",
    model: "claude-sonnet-5-6",
  },
  {
    name: "openai",
    url: "https://api.openai.com/v1",
    api: "openai",
    keyEnv: "OPENAI_API_KEY",
    model: "gpt-6.2-sol",
  },
  {
    name: "openrouter",
    url: "https://openrouter.ai/api/v1",
    api: "openai",
    keyEnv: "OPENROUTER_API_KEY",
    model: "openrouter/auto",
  },
];
