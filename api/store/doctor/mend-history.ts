// Makes a log that a session can go on from, out of the events that are left of one.
import type { EventDraft, SessionEvent } from "../../contract/events.ts";
import { fold } from "../../session/fold.ts";
import { newId } from "../../session/ids.ts";
import { emptyState, type SessionState } from "../../session/state.ts";
import { endTurn, toolResult } from "../../session/turn-events.ts";
import { numberEvent } from "../log-writer.ts";
import { GAP, type Salvaged } from "./salvage.ts";

const LOST_ENDING = {
  status: "failed",
  detail: "Part of this turn was lost when the log was damaged.",
} as const;
const LOST_RESULT =
  "This call's result was lost when the log was damaged. Check what it did before you repeat it.";
const LOST_NOTE =
  "The session's log was damaged, so part of the conversation above may be missing.";

/** Each returns events that must come before `event` and were lost. They run in this order. */
const PREREQUISITES: ReadonlyArray<(state: SessionState, event: SessionEvent) => EventDraft[]> = [
  endPreviousTurn,
  startMissingTurn,
  withdrawOpenQuestion,
  finishOpenCalls,
];

/**
 * Gives every call a result and every turn a start. A turn that is still open and may have lost
 * events is ended, since going on with it could run a call twice.
 */
export function* mendHistory(
  created: EventDraft<"session.created">,
  events: Iterable<Salvaged>,
): Generator<SessionEvent> {
  const state = emptyState(created.session_id);
  let at = new Date().toISOString();

  function* append(drafts: readonly EventDraft[]): Generator<SessionEvent> {
    for (const draft of drafts) {
      const event = numberEvent(draft, state.cursor + 1, at);
      fold(state, event);
      yield event;
    }
  }

  yield* append([created]);

  let seqBeforeLastGap: number | undefined;
  for (const event of events) {
    if (event === GAP) {
      seqBeforeLastGap = state.cursor;
      continue;
    }
    if (isOrphan(state, event)) continue;

    at = event.at;
    for (const supplyMissing of PREREQUISITES) yield* append(supplyMissing(state, event));
    yield* append([event]);
  }

  at = new Date().toISOString();
  if (seqBeforeLastGap !== undefined) {
    for (const turnId of findOpenTurns(state, seqBeforeLastGap + 1)) {
      yield* append(endTurn(state, turnId, LOST_ENDING));
    }

    const message = { id: newId("m"), role: "user", kind: "turn_note", text: LOST_NOTE };
    yield* append([{ type: state.turn ? "message.queued" : "message.added", message }]);
  }

  const text = "`chi doctor --repair` mended this session's log.";
  yield* append([
    { type: "context.rewritten", reason: "repair" },
    { type: "notice", code: "repaired", level: "warn", text },
  ]);
}

/** The ids of the turns that began at or before `seq`, and have not ended. */
function findOpenTurns(state: SessionState, seq: number): string[] {
  return state.turns
    .filter((turn) => turn.endSeq === undefined && (turn.startSeq ?? turn.inputSeq) <= seq)
    .map((turn) => turn.id);
}

/** Whether an event makes no sense without one that was lost. */
function isOrphan({ turn, turnsById, question }: SessionState, event: SessionEvent): boolean {
  const followsEndOfTurn = turnsById.get(event.turn_id ?? "")?.endSeq !== undefined;
  if (followsEndOfTurn) return true;

  switch (event.type) {
    case "session.created":
      return true;
    case "turn.queued":
      return turnsById.has(event.turn_id);
    case "turn.started":
      return turn?.id === event.turn_id;
    case "turn.resumed":
      return turn?.id !== event.turn_id;
    case "tool.started":
      return !turn?.calls.has(event.call.id);
    case "tool.finished":
      return !turn?.calls.has(event.message.tool_call_id ?? "");
    case "message.added":
      return event.message.role === "tool" || isCallOutsideTurn(event);
    case "question.answered":
    case "question.withdrawn":
      return question?.question.id !== event.question_id;
    default:
      return false;
  }
}

function isCallOutsideTurn({ turn_id, message }: SessionEvent<"message.added">): boolean {
  return turn_id === undefined && message.tool_calls !== undefined;
}

/** Whether the event belongs to a turn whose start has not been seen. */
function lacksTurnStart(
  { turn, sideCommands }: SessionState,
  { type, turn_id }: SessionEvent,
): boolean {
  const needsTurn = ["message.added", "message.queued", "question.asked"].includes(type);
  if (!needsTurn || turn_id === undefined) return false;
  return turn_id !== turn?.id && !sideCommands.has(turn_id);
}

function endPreviousTurn(state: SessionState, event: SessionEvent): EventDraft[] {
  const beginsTurn = event.type === "turn.started" || lacksTurnStart(state, event);
  if (!state.turn || !beginsTurn) return [];
  return endTurn(state, state.turn.id, LOST_ENDING);
}

function startMissingTurn(state: SessionState, event: SessionEvent): EventDraft[] {
  if (!event.turn_id || !lacksTurnStart(state, event)) return [];
  return [{ type: "turn.started", turn_id: event.turn_id, message_id: "" }];
}

function withdrawOpenQuestion(state: SessionState, event: SessionEvent): EventDraft[] {
  if (!state.question) return [];

  const { id, turn_id } = state.question.question;
  const endsItsTurn = event.type === "turn.ended" && event.turn_id === turn_id;
  if (event.type !== "question.asked" && !endsItsTurn) return [];
  return [{ type: "question.withdrawn", turn_id, question_id: id }];
}

function finishOpenCalls({ turn }: SessionState, event: SessionEvent): EventDraft[] {
  if (!turn) return [];

  const endsTurn = event.type === "turn.ended" && event.turn_id === turn.id;
  if (event.type !== "message.added" && !endsTurn) return [];

  const result = { tool_status: "unknown", text: LOST_RESULT } as const;
  return [...turn.calls.values()].map(({ call }) => toolResult(turn.id, call, result));
}
