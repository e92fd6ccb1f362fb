import * as z from "zod";
import { CONTEXT_APPLY_MODES, CONTEXT_STRATEGIES, THINKING_LEVELS } from "../contract/common.ts";

const count = z.number().int().min(0);
const amount = z.number().min(0);
const address = z
  .string()
  .refine(
    (url) => URL.canParse(url) && /^https?:\/\//i.test(url),
    "Write it as http://HOST:PORT/PATH or https://HOST/PATH",
  );

/** The fields of a request that `sampling` may not set. */
const OWN_FIELDS = ["model", "messages", "input", "system", "instructions", "tools", "stream", "n"];

/** What a million tokens cost. */
const Price = z.object({
  input: amount,
  output: amount,
  cache_read: amount.optional(),
  cache_write: amount.optional(),
});

/** Settings that a host or a single model may carry. The model's win. */
export const ModelSettings = z.object({
  profile: z.enum(["qwen36", "gemma4", "hermes", "none"]).optional(),
  thinking: z.enum(THINKING_LEVELS).optional(),
  sampling: z
    .record(z.string(), z.unknown())
    .refine(
      (fields) => !OWN_FIELDS.some((name) => name in fields),
      `chi sets these itself: ${OWN_FIELDS.join(", ")}`,
    )
    .optional(),
  vision: z.boolean().optional(),
  window_tokens: count.min(256).optional(),
  price: Price.optional(),
  reasoning_history: z.enum(["drop", "turn", "all"]).optional(),
  llm_context_strategy: z.enum(CONTEXT_STRATEGIES).optional(),
  llm_context_apply: z.enum(CONTEXT_APPLY_MODES).optional(),
  llm_context_budget_tokens: count.min(4000).max(10_000_000).optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

/** An entry under `hosts`. docs/models.md describes each key. */
export const HostConfig = ModelSettings.extend({
  url: address.optional(),
  host: z
    .string()
    .regex(/^[\w.:[\]-]+$/, "Give a name or an address alone, or use `url`")
    .optional(),
  port: count.max(65535).optional(),
  api: z.enum(["llama_cpp", "openai", "anthropic", "script", "mlx", "omlx"]).default("llama_cpp"),
  api_key_env: z.string().optional(),
  enabled: z.boolean().default(true),
  auth: z.enum(["bearer", "x_api_key", "api_key"]).optional(),
  dialect: z.enum(["standard", "fireworks"]).optional(),
  remote: z.boolean().optional(),
  first_token_timeout: amount.optional(),
  max_concurrent_requests: count.min(1).max(1000).optional(),
  /** The script of a host with `api: script`. */
  file: z.string().optional(),
  models: z
    .union([
      z.array(z.string()),
      z.record(z.string(), z.object({ price: Price.optional() }).nullable()),
    ])
    .optional(),
});
export type HostConfig = z.infer<typeof HostConfig>;

/** The sections of config.yml that describe hosts and models. */
export const modelSections = {
  default: z
    .object({ model: z.string().optional(), max_tokens: count.min(1).optional() })
    .prefault({}),
  hosts: z.record(z.string(), HostConfig).default({}),
  models: z.record(z.string(), ModelSettings).default({}),
  model_aliases: z.record(z.string(), z.string()).default({}),
  fallback: z.array(z.string()).default([]),
  discovery: z
    .object({
      enabled: z.boolean().default(true),
      urls: z
        .array(address)
        .default([
          "http://127.0.0.1:8080",
          "http://127.0.0.1:11434",
          "http://127.0.0.1:1234",
          "http://127.0.0.1:8000",
        ]),
    })
    .prefault({}),
  retry: z
    .object({
      max: count.default(5),
      base_delay: z.number().min(0).default(0.5),
      max_delay: z.number().min(0).default(8),
      max_retry_after: amount.default(60),
      loading_timeout: amount.default(600),
      empty_answer: count.max(3).default(1),
    })
    .prefault({}),
  context: z
    .object({
      window_tokens: count.min(256).default(256_000),
      chars_per_token: z.number().positive().default(4),
    })
    .prefault({}),
};
