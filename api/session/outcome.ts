// What callers are told of a turn: the outcome of a wait, and the turn's own record.

import type { SessionEvent } from "../contract/events.ts";
import type { Question } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import { ENDINGS, type Outcome, type Turn, type TurnResult } from "../contract/turns.ts";
import { getTurnError } from "./endings.ts";
import { getWarnings, type SessionState, type TurnRecord } from "./state.ts";

/** A session's state, and its log to look things up in. */
export interface History {
  readonly state: SessionState;
  read(seq: number): SessionEvent;
}

/** What a wait is for: the end of one turn, or else the first ending after `cursor`. */
export interface WaitPoint {
  cursor: number;
  turn_id?: string;
}

/** Returns the index of the first number above `floor` in an ascending list, by binary search. */
function firstAbove(ascending: readonly number[], floor: number): number {
  let low = 0;
  let high = ascending.length;

  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) > floor) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Returns what a wait would report. The status is `running` while there is nothing to report. */
export function getOutcome(history: History, point: WaitPoint): Outcome {
  const { state } = history;

  const ending = readEnding(history, findEndSeq(state, point));
  if (ending) return describeEnding(state.id, ending);

  const question = findBlockingQuestion(state, point.turn_id);
  if (question) {
    return {
      status: "question",
      session_id: state.id,
      turn_id: question.turn_id,
      cursor: state.cursor,
      question,
      warnings: getWarnings(state),
    };
  }

  const turn_id = point.turn_id ?? (state.turn ?? state.queue[0])?.id;
  const paused_until = state.turn?.id === turn_id ? state.turn?.outage?.pausedUntil : undefined;
  return { status: "running", session_id: state.id, turn_id, cursor: point.cursor, paused_until };
}

function findEndSeq(state: SessionState, { cursor, turn_id }: WaitPoint): number | undefined {
  if (turn_id !== undefined) return state.turnsById.get(turn_id)?.endSeq;
  return state.endings[firstAbove(state.endings, cursor)];
}

function readEnding(history: History, seq?: number): SessionEvent<"turn.ended"> | undefined {
  if (seq === undefined) return undefined;

  const event = history.read(seq);
  return event.type === "turn.ended" ? event : undefined;
}

function describeEnding(session_id: string, ending: SessionEvent<"turn.ended">): Outcome {
  // Clients rely on a closed set, so an ending from a newer version is reported as a failure.
  const status = ENDINGS.find((known) => known === ending.status) ?? "failed";
  return { status, session_id, turn_id: ending.turn_id, cursor: ending.seq, ...getResult(ending) };
}

/** Returns what a turn left behind, as its outcome, its record and its webhook all show it. */
export function getResult(ending: SessionEvent<"turn.ended">): TurnResult {
  const { text, output, detail, denied, check, usage, warnings } = ending;
  return { text, output, detail, error: getTurnError(ending), denied, check, usage, warnings };
}

/** A side command is held up by a question of its own, but not by the running turn's. */
function findBlockingQuestion(state: SessionState, turnId?: string): Question | undefined {
  const question = state.question?.question;
  const isSideCommand = turnId !== undefined && state.sideCommands.has(turnId);

  if (isSideCommand && question?.turn_id !== turnId) return undefined;
  return question;
}

/** Returns a turn's record, or throws `not_found`. */
export function requireTurn(state: SessionState, id: string): TurnRecord {
  const turn = state.turnsById.get(id);
  if (!turn) throw new Refusal("not_found", `This session has no turn ${id.slice(0, 64)}.`);
  return turn;
}

/** Returns the `seq` of a turn's first event. A queued turn's message comes before its start. */
export function firstSeqOf({ inputSeq, startSeq = inputSeq }: TurnRecord): number {
  return Math.min(inputSeq, startSeq);
}

/** Returns a turn as the API shows it. */
export function describeTurn(history: History, { id, inputSeq, endSeq }: TurnRecord): Turn {
  const input = history.read(inputSeq);
  const message = "message" in input ? input.message : undefined;
  const ending = readEnding(history, endSeq);

  return {
    id,
    status: ending?.status ?? getOpenTurnStatus(history.state, id),
    prompt: message?.text ?? "",
    images: message?.images,
    files: message?.files,
    client_id: message?.source,
    ...(ending && getResult(ending)),
    created_at: input.at,
    ended_at: ending?.at,
  };
}

function getOpenTurnStatus(state: SessionState, id: string): string {
  if (state.question?.question.turn_id === id) return "question";
  if (state.turn?.id === id || state.sideCommands.has(id)) return "running";
  return "queued";
}
