import type { Draft, EventType, SessionEvent } from "../contract/events.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import type { SessionState } from "./state.ts";

const CONVERSATION: ReadonlySet<EventType> = new Set([
  "context.prepared",
  "context.rewritten",
  "turn.started",
  "turn.ended",
  "command.started",
  "message.added",
  "tool.started",
  "tool.finished",
]);

/** The settings that a fork, or the next link of a chain, starts with. */
export function inheritedSetup({ archived: _archived, continued_by: _next, ...setup }: SessionSetup): SessionSetup {
  return setup;
}

/** Of a log's events, the finished conversation: nothing queued or open, and no work in the background. */
export function* forkedEvents(state: SessionState, events: Iterable<SessionEvent>, until: number): Iterable<Draft> {
  for (const { seq, receipt: _receipt, ...event } of events) {
    if (seq > until) return;
    const turn = state.turnsById.get(event.turn_id ?? "");
    const finished = !turn || (turn.startSeq !== undefined && turn.endSeq !== undefined && turn.endSeq <= until);
    if (finished && CONVERSATION.has(event.type)) yield event;
  }
}
