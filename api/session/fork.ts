// What a new session copies from an old one.
import type { EventDraft, EventType, SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import { isEndOfCopy } from "./ledger.ts";
import { requireTurn } from "./outcome.ts";
import type { SessionState, TurnRecord } from "./state.ts";

const COPIED_EVENT_TYPES: ReadonlySet<EventType> = new Set([
  "context.prepared",
  "context.rewritten",
  "turn.started",
  "turn.ended",
  "command.started",
  "message.added",
  "tool.started",
  "tool.finished",
  "plan.updated",
  "usage.added",
]);

/** Returns the settings that a fork, or the next session of a chain, starts with. */
export function inheritedSetup({
  archived: _archived,
  continued_by: _next,
  ...setup
}: SessionSetup): SessionSetup {
  return setup;
}

/**
 * Returns the `seq` up to which a fork copies: the end of the named turn, or else all that came
 * before the running turn. Throws if the named turn has not ended.
 */
export function forkPoint(state: SessionState, turnId: string | undefined): number {
  const runningSince = state.turnsById.get(state.turn?.id ?? "")?.startSeq;
  const latest = runningSince === undefined ? state.cursor : runningSince - 1;
  if (turnId === undefined) return latest;

  const { endSeq } = requireTurn(state, turnId);
  if (endSeq === undefined) {
    throw new Refusal("busy", "That turn has not ended. Wait for it, or fork an earlier one.");
  }
  return Math.min(endSeq, latest);
}

/** Yields the finished conversation in `events`: nothing queued or open, and no background work. */
export function* forkedEvents(
  state: SessionState,
  events: Iterable<SessionEvent>,
  until: number,
): Iterable<EventDraft> {
  for (const { seq: _seq, receipt: _receipt, ...event } of events) {
    if (!COPIED_EVENT_TYPES.has(event.type)) continue;

    const turn = state.turnsById.get(event.turn_id ?? "");
    if (!turn || hasFinishedBy(turn, until)) yield event;
  }
}

function hasFinishedBy({ startSeq, endSeq }: TurnRecord, seq: number): boolean {
  return startSeq !== undefined && endSeq !== undefined && endSeq <= seq;
}

/**
 * Returns the `seq` up to which a log was copied from elsewhere, or 0 for a session that began
 * here. A fork and an import each end their copy with a notice, and what precedes it is not news.
 */
export function copiedUntil(events: Iterable<SessionEvent>): number {
  let until = 0;

  for (const event of events) {
    if (isEndOfCopy(event)) until = event.seq;
  }
  return until;
}
