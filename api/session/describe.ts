// A session and its statistics, as the API shows them.
import type { ContextUse, Session, SessionStats, SessionStatus } from "../contract/sessions.ts";
import { getPlan } from "./plan.ts";
import type { SessionState } from "./state.ts";

function getStatus(state: SessionState): SessionStatus {
  if (state.question) return "waiting";
  if (state.turn || state.queue.length > 0) return "running";
  return state.stopped ? "stopped" : "idle";
}

function describeContext({ context, totals }: SessionState): ContextUse {
  const { input_tokens, cached_tokens } = totals.usage;
  const share = input_tokens > 0 ? Number((cached_tokens / input_tokens).toFixed(3)) : undefined;

  return { used_tokens: context.used, window_tokens: context.window, cache_hit_share: share };
}

/**
 * Describes a session from its log alone. So `worker` is null, and `parent_answers` is the
 * session's own level, which the config may tighten.
 */
export function describeSession(state: SessionState): Session {
  const {
    title,
    auto_title,
    model,
    model_alias: _alias,
    plugin_commands: _commands,
    ...setup
  } = state.setup;

  return {
    id: state.id,
    title: title || auto_title || null,
    preview: state.preview,
    dir: state.dir,
    model: model ?? null,
    status: getStatus(state),
    worker: null,
    question: state.question?.question ?? null,
    turn_id: state.turn?.id,
    paused_until: state.turn?.outage?.pausedUntil,
    queued: state.queue.length,
    last_turn: state.lastTurn ?? null,
    plan: getPlan(state),
    usage: state.totals.usage,
    context: describeContext(state),
    parent_id: state.parentId ?? null,
    continues: state.continues ?? null,
    forked_from: state.forkedFrom,
    archived: false,
    metadata: {},
    ...setup,
    cursor: state.cursor,
    created_at: state.createdAt,
    updated_at: state.updatedAt,
  };
}

/** Returns a session's counts and averages. The speeds are absent until a reply has been timed. */
export function describeStats(state: SessionState): SessionStats {
  const { usage, steps, toolCalls, timed } = state.totals;
  const { replies, firstTokenMs, writingMs, outputTokens } = timed;

  return {
    turns: state.turns.filter((turn) => turn.startSeq !== undefined).length,
    steps,
    tool_calls: toolCalls,
    usage,
    context: describeContext(state),
    first_token_ms: replies > 0 ? Math.round(firstTokenMs / replies) : undefined,
    tokens_per_second: writingMs > 0 ? getRatePerSecond(outputTokens, writingMs) : undefined,
  };
}

/** Rounds to one decimal place. */
function getRatePerSecond(count: number, ms: number): number {
  return Math.round((count * 10_000) / ms) / 10;
}
