import type { SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { ENDINGS, type Outcome, type Turn } from "../contract/turns.ts";
import { type SessionState, type TurnRecord, warningsOf } from "./state.ts";

/** A session's state, and its log to look things up in. */
export interface History {
  readonly state: SessionState;
  read(seq: number): SessionEvent;
}

export interface WaitPoint {
  cursor: number;
  turn_id?: string;
}

/** The index of the first number above `floor` in an ascending list. */
export function firstAbove(ascending: readonly number[], floor: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) > floor) high = middle;
    else low = middle + 1;
  }
  return low;
}

function endingAt(
  history: History,
  seq: number | undefined,
): SessionEvent<"turn.ended"> | undefined {
  const event = seq === undefined ? undefined : history.read(seq);
  return event?.type === "turn.ended" ? event : undefined;
}

/** What a wait from this point returns now. The status is `running` while there is nothing to report. */
export function outcome(history: History, { cursor, turn_id }: WaitPoint): Outcome {
  const { state } = history;
  const session_id = state.id;
  const ended = endingAt(
    history,
    turn_id === undefined
      ? state.endings[firstAbove(state.endings, cursor)]
      : state.turnsById.get(turn_id)?.endSeq,
  );
  if (ended) {
    const { text, output, detail, usage, warnings } = ended;
    // The set is closed to clients, so an ending from a newer version has to be reported as one of today's.
    const status = ENDINGS.find((known) => known === ended.status) ?? "failed";
    return {
      status,
      session_id,
      turn_id: ended.turn_id,
      cursor: ended.seq,
      text,
      output,
      detail,
      usage,
      warnings,
    };
  }
  const question = state.question?.question;
  // A command that runs beside the turn is not held up by the turn's question.
  if (question && (!state.asides.has(turn_id ?? "") || question.turn_id === turn_id)) {
    return {
      status: "question",
      session_id,
      turn_id: question.turn_id,
      cursor: state.cursor,
      question,
      warnings: warningsOf(state),
    };
  }
  return {
    status: "running",
    session_id,
    turn_id: turn_id ?? (state.turn ?? state.queue[0])?.id,
    cursor,
  };
}

export function knownTurn(state: SessionState, id: string): TurnRecord {
  const turn = state.turnsById.get(id);
  if (!turn) throw new Refusal("not_found", `This session has no turn ${id.slice(0, 64)}.`);
  return turn;
}

/** A queued turn's message comes before its start, and any other's just after. */
export const firstSeqOf = ({ inputSeq, startSeq = inputSeq }: TurnRecord): number =>
  Math.min(inputSeq, startSeq);

export function describeTurn(history: History, { id, inputSeq, endSeq }: TurnRecord): Turn {
  const { state } = history;
  const input = history.read(inputSeq);
  const message = "message" in input ? input.message : undefined;
  const ended = endingAt(history, endSeq);
  let status = state.turn?.id === id || state.asides.has(id) ? "running" : "queued";
  if (state.question?.question.turn_id === id) status = "question";
  return {
    id,
    status: ended?.status ?? status,
    prompt: message?.text ?? "",
    images: message?.images,
    client_id: message?.source,
    text: ended?.text,
    output: ended?.output,
    detail: ended?.detail,
    usage: ended?.usage,
    warnings: ended?.warnings,
    created_at: input.at,
    ended_at: ended?.at,
  };
}
