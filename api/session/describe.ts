import type { ContextUse, Session, SessionStats, SessionStatus } from "../contract/sessions.ts";
import type { SessionState } from "./state.ts";

function statusOf(state: SessionState): SessionStatus {
  if (state.question) return "waiting";
  if (state.turn || state.queue.length > 0) return "running";
  return state.stopped ? "stopped" : "idle";
}

function contextOf({ context, totals: { usage } }: SessionState): ContextUse {
  const share =
    usage.input_tokens > 0
      ? Number((usage.cached_tokens / usage.input_tokens).toFixed(3))
      : undefined;
  return { used_tokens: context.used, window_tokens: context.window, cache_hit_share: share };
}

/** The session as its log alone tells it: with no worker, and its own `parent_answers`. */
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
    preview: state.preview.text,
    dir: state.dir,
    model: model ?? null,
    status: statusOf(state),
    worker: null,
    question: state.question?.question ?? null,
    turn_id: state.turn?.id,
    queued: state.queue.length,
    last_turn: state.lastTurn ?? null,
    usage: state.totals.usage,
    context: contextOf(state),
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

export function describeStats(state: SessionState): SessionStats {
  const { usage, steps, toolCalls, timed } = state.totals;
  return {
    turns: state.turns.filter((turn) => turn.startSeq !== undefined).length,
    steps,
    tool_calls: toolCalls,
    usage,
    context: contextOf(state),
    first_token_ms: timed.replies > 0 ? Math.round(timed.firstTokenMs / timed.replies) : undefined,
    tokens_per_second:
      timed.writingMs > 0
        ? Math.round((timed.outputTokens * 1e4) / timed.writingMs) / 10
        : undefined,
  };
}
