// Makes a log that a session can go on from, out of the events that are left of one.
import type { Draft, SessionEvent } from "../../contract/events.ts";
import { fold } from "../../session/fold.ts";
import { newId } from "../../session/ids.ts";
import { emptyState, type SessionState } from "../../session/state.ts";
import { endTurn, toolResult } from "../../session/turn-events.ts";
import { numbered } from "../log-writer.ts";
import { GAP, type Salvaged } from "./salvage.ts";

const LOST_ENDING = {
  status: "failed",
  detail: "Part of this turn was lost when the log was damaged.",
} as const;
const LOST_RESULT =
  "This call's result was lost when the log was damaged. Check what it did before you repeat it.";
const LOST_NOTE =
  "The session's log was damaged, so part of the conversation above may be missing.";

/** Whether an event makes no sense without one that was lost. */
function isOrphan({ turn, turnsById, question }: SessionState, event: SessionEvent): boolean {
  if (event.type === "session.created") return true;
  if (turnsById.get(event.turn_id ?? "")?.endSeq !== undefined) return true;
  if (event.type === "turn.queued") return turnsById.has(event.turn_id);
  if (event.type === "turn.started") return turn?.id === event.turn_id;
  if (event.type === "turn.resumed") return turn?.id !== event.turn_id;
  if (event.type === "tool.started") return !turn?.calls.has(event.call.id);
  if (event.type === "tool.finished") return !turn?.calls.has(event.message.tool_call_id ?? "");
  if (event.type === "message.added") return event.message.role === "tool" || isLooseCall(event);
  const settles = event.type === "question.answered" || event.type === "question.withdrawn";
  return settles && question?.question.id !== event.question_id;
}

const isLooseCall = ({ turn_id, message }: SessionEvent<"message.added">): boolean =>
  turn_id === undefined && message.tool_calls !== undefined;

/** What must have come before an event, where that was lost. Each step sees the state that the one before left. */
const PREREQUISITES: ReadonlyArray<(state: SessionState, event: SessionEvent) => Draft[]> = [
  (state, event) =>
    state.turn && (event.type === "turn.started" || startsUnseen(state, event))
      ? endTurn(state, state.turn.id, LOST_ENDING)
      : [],
  (state, event) =>
    startsUnseen(state, event) && event.turn_id
      ? [{ type: "turn.started", turn_id: event.turn_id, message_id: "" }]
      : [],
  ({ question: open }, { type, turn_id }) =>
    open &&
    (type === "question.asked" || (type === "turn.ended" && turn_id === open.question.turn_id))
      ? [
          {
            type: "question.withdrawn",
            turn_id: open.question.turn_id,
            question_id: open.question.id,
          },
        ]
      : [],
  ({ turn }, { type, turn_id }) =>
    turn && (type === "message.added" || (type === "turn.ended" && turn_id === turn.id))
      ? [...turn.calls.values()].map(({ call }) =>
          toolResult(turn.id, call, { tool_status: "unknown", text: LOST_RESULT }),
        )
      : [],
];

function startsUnseen({ turn, asides }: SessionState, { type, turn_id }: SessionEvent): boolean {
  const needsTurn =
    type === "message.added" || type === "message.queued" || type === "question.asked";
  return needsTurn && turn_id !== undefined && turn_id !== turn?.id && !asides.has(turn_id);
}

/**
 * Every call gets a result and every turn a start. A turn that is still open and may have lost events is ended,
 * since going on with it could run a call twice.
 */
export function* mendHistory(
  created: Draft<"session.created">,
  events: Iterable<Salvaged>,
): Generator<SessionEvent> {
  const state = emptyState(created.session_id);
  let at = new Date().toISOString();
  function* add(drafts: readonly Draft[]): Generator<SessionEvent> {
    for (const draft of drafts) {
      const event = numbered(draft, state.cursor + 1, at);
      fold(state, event);
      yield event;
    }
  }

  yield* add([created]);
  let lastGap = 0;
  for (const event of events) {
    if (event === GAP) lastGap = state.cursor;
    if (event === GAP || isOrphan(state, event)) continue;
    at = event.at;
    for (const missing of PREREQUISITES) yield* add(missing(state, event));
    yield* add([event]);
  }

  at = new Date().toISOString();
  const doubtful = state.turns.filter(
    ({ inputSeq, startSeq, endSeq }) =>
      endSeq === undefined && lastGap > 0 && (startSeq ?? inputSeq) <= lastGap + 1,
  );
  for (const { id } of doubtful) yield* add(endTurn(state, id, LOST_ENDING));
  if (lastGap > 0) {
    const message = { id: newId("m"), role: "user", kind: "turn_note", text: LOST_NOTE };
    yield* add([{ type: state.turn ? "message.queued" : "message.added", message }]);
  }
  yield* add([
    { type: "context.rewritten", reason: "repair" },
    {
      type: "notice",
      code: "repaired",
      level: "warn",
      text: "`chi doctor --repair` mended this session's log.",
    },
  ]);
}
