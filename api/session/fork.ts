import type { Draft, EventType, SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import { knownTurn } from "./outcome.ts";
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
  "usage.added",
]);

/** The settings that a fork, or the next link of a chain, starts with. */
export function inheritedSetup({
  archived: _archived,
  continued_by: _next,
  ...setup
}: SessionSetup): SessionSetup {
  return setup;
}

/** The `seq` up to which a fork copies: the named turn's end, else all that came before the running turn. */
export function forkPoint(state: SessionState, turnId: string | undefined): number {
  const running = state.turnsById.get(state.turn?.id ?? "")?.startSeq;
  const latest = running === undefined ? state.cursor : running - 1;
  if (turnId === undefined) return latest;
  const { endSeq } = knownTurn(state, turnId);
  if (endSeq === undefined)
    throw new Refusal("busy", "That turn has not ended. Wait for it, or fork an earlier one.");
  return Math.min(endSeq, latest);
}

/** Of a log's events, the finished conversation: nothing queued or open, and no work in the background. */
export function* forkedEvents(
  state: SessionState,
  events: Iterable<SessionEvent>,
  until: number,
): Iterable<Draft> {
  for (const { seq: _seq, receipt: _receipt, ...event } of events) {
    const turn = state.turnsById.get(event.turn_id ?? "");
    const finished =
      !turn || (turn.startSeq !== undefined && turn.endSeq !== undefined && turn.endSeq <= until);
    if (finished && CONVERSATION.has(event.type)) yield event;
  }
}
