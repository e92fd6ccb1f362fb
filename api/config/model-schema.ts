import * as z from "zod";
import { CONTEXT_STRATEGIES, THINKING_LEVELS } from "../contract/common.ts";

const count = z.number().int().min(0);

/** Settings that a host or a single model may carry; the model's win. */
export const ModelSettings = z.object({
  profile: z.string().optional(),
  thinking: z.enum(THINKING_LEVELS).optional(),
  sampling: z.record(z.string(), z.unknown()).optional(),
  vision: z.boolean().optional(),
  window_tokens: count.min(256).optional(),
  reasoning_history: z.enum(["drop", "turn", "all"]).optional(),
  llm_context_strategy: z.enum(CONTEXT_STRATEGIES).optional(),
  llm_context_apply: z.enum(["payoff", "next_request", "turn_end"]).optional(),
  llm_context_budget_tokens: count.min(4000).max(10_000_000).optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

export const HostConfig = ModelSettings.extend({
  url: z.string().optional(),
  host: z.string().optional(),
  port: count.max(65535).optional(),
  api: z.enum(["llama_cpp", "openai", "anthropic", "script"]).default("llama_cpp"),
  api_key_env: z.string().optional(),
  enabled: z.boolean().default(true),
});
export type HostConfig = z.infer<typeof HostConfig>;

/** The sections of config.yml that describe hosts and models. */
export const modelSections = {
  default: z.object({ model: z.string().optional(), max_tokens: count.min(1).optional() }).prefault({}),
  hosts: z.record(z.string(), HostConfig).default({}),
  models: z.record(z.string(), ModelSettings).default({}),
  model_aliases: z.record(z.string(), z.string()).default({}),
  fallback: z.array(z.string()).default([]),
  discovery: z.object({ enabled: z.boolean().default(true) }).prefault({}),
  retry: z
    .object({
      max: count.default(5),
      base_delay: z.number().min(0).default(0.5),
      max_delay: z.number().min(0).default(8),
      empty_answer: count.max(3).default(1),
    })
    .prefault({}),
  context: z
    .object({ window_tokens: count.min(256).default(256_000), chars_per_token: z.number().positive().default(4) })
    .prefault({}),
};
