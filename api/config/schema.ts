import * as z from "zod";
import { ClientTools } from "../contract/client-tools.ts";
import {
  CONTEXT_APPLY_MODES,
  CONTEXT_STRATEGIES,
  PARENT_LEVELS,
  SANDBOX_MODES,
  THINKING_LEVELS,
} from "../contract/common.ts";
import { LIMITS } from "../contract/limits.ts";
import { MAX_WAIT_OUT_SECONDS } from "../contract/pauses.ts";
import { budgetFields, CheckCommand, CheckRounds, ON_ASK_MODES } from "../contract/unattended.ts";
import { modelSections } from "./model-schema.ts";
import { WebhookEntry } from "./webhook-schema.ts";

const count = z.number().int().min(0);
const positive = z.number().positive();
const names = z.array(z.string());
/** A section that may be left out, and then has the defaults of its keys. */
const section = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object(shape).prefault({} as never);
const wakeMode = z.enum(["wake", "queue", "off"]).default("wake");

/** config.yml, with its defaults. docs/config.md describes each key. */
export const Config = z.object({
  ...modelSections,
  server: section({
    // The gem's keys, which describe the model's server.
    host: z.string().optional(),
    port: count.optional(),
    open_timeout: positive.default(10),
    read_timeout: positive.default(1800),
    first_token_timeout: z.number().min(0).optional(),
    // chi's own server.
    allowed_dirs: names.default([]),
    allowed_hosts: names.default([]),
    cors_origins: names.default([]),
    public_url: z.url({ protocol: /^https?$/ }).optional(),
  }),
  web: section({ host: z.string().default("127.0.0.1"), port: count.max(65535).default(4567) }),
  log: section({ level: z.enum(["debug", "info", "warn", "error"]).default("info") }),
  worker: section({ max_sessions: count.min(1).default(200) }),
  session: section({
    idle_exit_minutes: z.number().min(0).default(30),
    max_children: count.default(4),
    delegate_reports: wakeMode,
    task_wakes: wakeMode,
    max_wakes: count.default(10),
    retention_days: z.number().min(0).default(14),
    max_count: count.default(500),
    wait_out: count.max(MAX_WAIT_OUT_SECONDS).default(0),
    on_ask: z.enum(ON_ASK_MODES).default("wait"),
    budget: section(budgetFields),
    until: CheckCommand.optional(),
    until_rounds: CheckRounds.default(5),
    until_timeout: positive.max(86_400).default(3600),
    worktree: z
      .object({
        enabled: z.boolean().default(true),
        base: z.string().optional(),
        setup: z.string().optional(),
      })
      .optional(),
    // A mistyped mode must not leave sessions with no sandbox.
    sandbox: z.enum(SANDBOX_MODES).default("off").catch("read_only"),
    sandbox_hosts: names.default([]),
    instructions: z.string().optional(),
    client_tools: ClientTools.optional(),
  }),
  sandbox: section({
    writable: names.default([]),
    readable: names.default([]),
    hidden: names.default([]),
    env: names.default([]),
  }),
  thinking: section({ level: z.enum(THINKING_LEVELS).default("default") }),
  turn: section({ max_iterations: count.min(1).default(300) }),
  execute: section({
    timeout_sec: positive.default(120),
    on_timeout: z.enum(["background", "kill"]).default("background"),
  }),
  // It has no default here, because `read` is given more unless the user sets it.
  max_tool_output_chars: count.min(500).optional(),
  // Text, or a list of files.
  append_system_prompt: z.union([z.string(), names]).optional(),
  skip_agents_md: z.boolean().default(false),
  image: section({
    max_side: count.min(16).default(LIMITS.stored_image_side),
    max_bytes: count.min(10_000).default(LIMITS.stored_image_bytes),
    max_per_request: count.min(1).default(20),
  }),
  guardrails: section({
    enabled: z.boolean().default(true),
    mode: z.enum(["auto", "strict"]).default("auto"),
    parent_answers: z.enum(PARENT_LEVELS).default("soft").catch("hard"),
    small_models: z.union([z.literal("auto"), names]).default("auto"),
    // The guardrails parse these, so that a broken rule denies calls and does not fail the file.
    rules: z.unknown().optional(),
    disable: names.default([]),
  }),
  llm_context: section({
    strategy: z.enum(CONTEXT_STRATEGIES).default("none"),
    apply: z.enum(CONTEXT_APPLY_MODES).default("payoff"),
    budget_tokens: count.min(4000).max(10_000_000).optional(),
    protect_steps: count.default(3),
  }),
  memories: names.default([]),
  memory: section({ index_warn_tokens: count.default(2500) }),
  recap: section({
    enabled: z.boolean().default(true),
    model: z.string().optional(),
    inactivity: positive.default(180),
    timeout: positive.default(30),
    min_user_turns: count.default(2),
    sentences: z.coerce.string().default("2-4"),
  }),
  toolkit: section({
    default: z.string().default("full"),
    child: z.string().default("full"),
    kits: z
      .record(
        z.string(),
        z.object({
          base: z.string().optional(),
          add: names.default([]),
          remove: names.default([]),
          groups: names.optional(),
          prompt: z.string().optional(),
          description: z.string().optional(),
        }),
      )
      .default({}),
  }),
  webhooks: z.array(WebhookEntry).default([]),
  // Their features parse these, and are loaded only when one is set.
  hooks: z.record(z.string(), z.unknown()).default({}),
  plugins: z.record(z.string(), z.unknown()).default({}),
  mcpServers: z.record(z.string(), z.unknown()).default({}),
  bundles: z.record(z.string(), z.record(z.string(), z.unknown())).default({}),
});
export type Config = z.infer<typeof Config>;
