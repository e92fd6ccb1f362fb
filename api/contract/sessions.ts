import * as z from "zod";
import { ClientTools } from "./client-tools.ts";
import {
  AT,
  CONTEXT_APPLY_MODES,
  CONTEXT_STRATEGIES,
  Count,
  JsonObject,
  openEnum,
  PARENT_LEVELS,
  Real,
  SANDBOX_MODES,
  SESSION_ID,
  THINKING_LEVELS,
  Time,
  TURN_ID,
  USAGE,
} from "./common.ts";
import { McpServerSummary, McpServersRequest } from "./mcp.ts";
import { Usage } from "./messages.ts";
import { WaitOut } from "./pauses.ts";
import { PlanStep } from "./plans.ts";
import { Question } from "./questions.ts";
import { ScheduleMark } from "./schedule-mark.ts";
import { MAX_ARCHIVED_MATCHES, SearchMatch } from "./search.ts";
import { TokenLimits } from "./token-limits.ts";
import { ENDINGS, Outcome, promptFields } from "./turns.ts";
import { ON_ASK_MODES, OnAsk, turnLimitFields } from "./unattended.ts";
import { Worktree, WorktreeRequest } from "./worktrees.ts";

const names = z.array(z.string().max(200)).max(200);
const title = z.string().max(500);
const model = z.string().min(1).max(500).describe("`host:model`, a bare model id or an alias.");
const instructions = z.string().describe("Text that is added to the session's system prompt.");
const Thinking = z.enum(THINKING_LEVELS).meta({ id: "Thinking" });
const ParentAnswers = z.enum(PARENT_LEVELS).meta({ id: "ParentAnswers" });
const SandboxMode = z.enum(SANDBOX_MODES).meta({ id: "SandboxMode" });
const ContextStrategy = z.enum(CONTEXT_STRATEGIES).meta({ id: "ContextStrategy" });

export const SlashCommand = z
  .object({
    name: z.string().describe("Without the slash."),
    usage: z.string(),
    summary: z.string(),
  })
  .meta({
    id: "SlashCommand",
    example: { name: "title", usage: "/title [TEXT]", summary: "Show or set the title" },
  });
export type SlashCommand = z.infer<typeof SlashCommand>;

/**
 * What is set on a session. `session.created` holds the first values and `session.updated` those
 * that change.
 */
export const SessionSetup = z
  .object({
    title: z.string(),
    auto_title: z.string().describe("Written by the model; shown while there is no `title`."),
    model: z.string(),
    model_alias: z.string().describe("The alias by which the model was chosen; empty for none."),
    thinking: openEnum("The thinking level.", THINKING_LEVELS),
    archived: z.boolean(),
    metadata: JsonObject,
    parent_answers: openEnum("The session's own level.", PARENT_LEVELS),
    llm_context: openEnum("How old tool outputs are dropped.", CONTEXT_STRATEGIES),
    llm_context_apply: openEnum("When dropping them reaches the prompt.", CONTEXT_APPLY_MODES),
    llm_context_budget_tokens: Count.describe("A context size to stay under. 0 is the window."),
    pins: z.array(z.string()).describe("What must stay in the model's context."),
    toolkit: z.string(),
    tools: z.array(z.string()),
    no_tools: z.array(z.string()),
    instructions,
    client_tools: ClientTools,
    settings: JsonObject,
    memories: z.array(z.string()),
    muted_memories: z.array(z.string()),
    used_memories: z.array(z.string()),
    recap: z.string(),
    continued_by: z.string(),
    plugin_commands: z.array(SlashCommand),
    wait_out: Count.describe("The seconds for which a turn may pause. Absent means 0."),
    on_ask: openEnum("What becomes of a question. Absent means `wait`.", ON_ASK_MODES),
    ...turnLimitFields,
    sandbox: openEnum("Absent when the session has no sandbox.", SANDBOX_MODES),
    sandbox_hosts: z.array(z.string()).describe("The hosts that its sandbox may reach."),
    worktree: Worktree,
    mcp_servers: z.record(z.string(), McpServerSummary).describe("Its own MCP servers, by name."),
    schedule: ScheduleMark,
    token_limits: TokenLimits,
    owner_token_id: z.string().describe("The confined token that made it, and may reach it."),
  })
  .partial()
  .meta({ id: "SessionSetup" });
export type SessionSetup = z.infer<typeof SessionSetup>;

export const SessionStatus = z
  .enum(["idle", "running", "waiting", "stopped"])
  .meta({ id: "SessionStatus" });
export type SessionStatus = z.infer<typeof SessionStatus>;

export const ContextUse = z
  .object({
    used_tokens: Count,
    window_tokens: Count.optional(),
    cache_hit_share: Real.optional().describe("Of all prompt tokens so far, from 0 to 1."),
  })
  .meta({ id: "ContextUse" });
export type ContextUse = z.infer<typeof ContextUse>;

// OpenAPI 3.0 cannot make a reference nullable, so these three carry null in their own schemas.
const Worker = z
  .object({ pid: z.number().int(), version: z.string() })
  .nullable()
  .meta({ id: "Worker", description: "Null while the session sleeps." });

const OpenQuestion = z.object(Question.shape).nullable().meta({ id: "OpenQuestion" });

const LastTurn = z
  .object({ id: z.string(), status: openEnum("How it ended.", ENDINGS), ended_at: Time })
  .nullable()
  .meta({ id: "LastTurn" });

const sessionExample = {
  id: SESSION_ID,
  title: null,
  preview: "Run the tests and fix what fails.",
  dir: "/srv/app",
  model: "box:qwen3",
  status: "idle",
  worker: { pid: 4120, version: "0.1.0" },
  question: null,
  queued: 0,
  last_turn: { id: TURN_ID, status: "answered", ended_at: AT },
  usage: USAGE,
  context: { used_tokens: 1902, window_tokens: 32768, cache_hit_share: 0.93 },
  parent_id: null,
  continues: null,
  archived: false,
  metadata: {},
  cursor: 9,
  created_at: AT,
  updated_at: AT,
};

export const Session = z
  .object({
    id: z.string(),
    title: z.string().nullable(),
    preview: z.string().describe("The first message on one line, cut at 80 characters."),
    dir: z.string(),
    model: z.string().nullable().describe("Null until a model is available."),
    status: SessionStatus,
    worker: Worker,
    question: OpenQuestion,
    turn_id: z.string().optional().describe("The turn that is running or waiting."),
    paused_until: Time.optional().describe(
      "When a turn that waits out a rate limit or an outage will ask its model again.",
    ),
    queued: Count.describe("How many turns wait in the queue."),
    last_turn: LastTurn,
    plan: z.array(PlanStep).optional().describe("The plan that the model keeps, if it has one."),
    usage: Usage,
    context: ContextUse,
    parent_id: z.string().nullable().describe("The session that delegated to this one."),
    continues: z.string().nullable(),
    forked_from: z.string().optional(),
    archived: z.boolean(),
    metadata: JsonObject,
    ...SessionSetup.pick({
      thinking: true,
      llm_context: true,
      llm_context_apply: true,
      llm_context_budget_tokens: true,
      wait_out: true,
      pins: true,
      toolkit: true,
      tools: true,
      no_tools: true,
      instructions: true,
      client_tools: true,
      settings: true,
      memories: true,
      muted_memories: true,
      used_memories: true,
      recap: true,
      continued_by: true,
      on_ask: true,
      budget: true,
      until: true,
      until_rounds: true,
      sandbox: true,
      sandbox_hosts: true,
      worktree: true,
      mcp_servers: true,
      schedule: true,
      token_limits: true,
      owner_token_id: true,
    }).shape,
    parent_answers: openEnum("The level in force.", PARENT_LEVELS).optional(),
    problem: z
      .string()
      .optional()
      .describe("Why it cannot run: its folder is gone, or its log is damaged."),
    match: SearchMatch.optional(),
    cursor: Count.describe("The `seq` of its last event."),
    created_at: Time,
    updated_at: Time,
  })
  .meta({ id: "Session", example: sessionExample });
export type Session = z.infer<typeof Session>;

export const SessionList = z
  .object({
    items: z.array(Session),
    next_page_token: z.string().nullable().describe("Null on the last page."),
    archived_matches: Count.optional().describe(
      "On the first page of a search by `q` or `text`: how many archived sessions match too, " +
        `counted up to ${MAX_ARCHIVED_MATCHES}.`,
    ),
  })
  .meta({ id: "SessionList", example: { items: [sessionExample], next_page_token: null } });

export const CreateSessionRequest = z
  .strictObject({
    dir: z
      .string()
      .max(4096)
      .describe("An absolute path on the server's machine, or `~/…`. Give this or `continues`."),
    continues: z
      .string()
      .max(100)
      .describe("The session that this one follows in a chain, or `last:ID`."),
    ...promptFields,
    on_ask: OnAsk,
    ...turnLimitFields,
    model,
    title,
    thinking: Thinking,
    toolkit: z.string().max(200),
    tools: names.describe("Tools to add to the toolkit."),
    no_tools: names.describe("Tools to remove from it."),
    instructions,
    client_tools: ClientTools,
    settings: JsonObject.describe(
      "`recap.enabled`, `recap.sentences`, or a bundle's session setting.",
    ),
    llm_context: ContextStrategy,
    llm_context_apply: z.enum(CONTEXT_APPLY_MODES).meta({ id: "ContextApply" }),
    llm_context_budget_tokens: z
      .number()
      .int()
      .min(0)
      .max(10_000_000)
      .refine((tokens) => tokens === 0 || tokens >= 4000, "Give 4000 or more, or 0 for the window")
      .describe("A context size to stay under, from 4000. 0 is the model's whole window."),
    wait_out: WaitOut,
    parent_answers: ParentAnswers,
    memories: names.describe("Memories to preload."),
    muted_memories: names,
    metadata: JsonObject.describe("Yours; chi only stores it."),
    sandbox: SandboxMode,
    sandbox_hosts: z
      .array(z.string().max(300))
      .max(200)
      .describe("Hosts, as globs with an optional port, that its sandbox may reach."),
    worktree: WorktreeRequest,
    mcp_servers: McpServersRequest,
    expects_images: z
      .boolean()
      .describe("Refuse with `no_vision` if the model is known not to see images."),
  })
  .partial()
  .meta({
    id: "CreateSessionRequest",
    example: { dir: "/srv/app", prompt: "Run the tests and fix what fails." },
  });
export type CreateSessionRequest = z.infer<typeof CreateSessionRequest>;

export const CreatedSession = z
  .object({
    session: Session,
    turn_id: z.string().optional(),
    outcome: Outcome.optional(),
    warnings: z.array(z.string()),
  })
  .meta({
    id: "CreatedSession",
    example: { session: sessionExample, turn_id: TURN_ID, warnings: [] },
  });

export const UpdateSessionRequest = z
  .strictObject({
    title: title.describe("Empty removes it."),
    model,
    thinking: Thinking,
    archived: z.boolean(),
    parent_answers: ParentAnswers,
    llm_context: ContextStrategy,
    metadata: JsonObject.describe("Merged into the session's; null removes a key."),
  })
  .partial()
  .meta({ id: "UpdateSessionRequest", example: { title: "Flaky test hunt" } });
export type UpdateSessionRequest = z.infer<typeof UpdateSessionRequest>;

export const SessionStats = z
  .object({
    turns: Count,
    steps: Count.describe("Replies from the model."),
    tool_calls: Count,
    usage: Usage,
    context: ContextUse,
    first_token_ms: Count.optional().describe("The mean time to a reply's first token."),
    tokens_per_second: Real.optional().describe("Output speed after the first token."),
  })
  .meta({
    id: "SessionStats",
    example: {
      turns: 1,
      steps: 3,
      tool_calls: 2,
      usage: USAGE,
      context: sessionExample.context,
      first_token_ms: 410,
    },
  });
export type SessionStats = z.infer<typeof SessionStats>;
