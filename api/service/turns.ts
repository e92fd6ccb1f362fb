// Sends, reads, cancels and waits for turns.

import { LIMITS } from "../contract/limits.ts";
import type { Image } from "../contract/messages.ts";
import type { Page } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Outcome, SendTurnRequest, Turn } from "../contract/turns.ts";
import { findImage } from "../images/stored.ts";
import type { Answering } from "../session/answer.ts";
import { describeBusy } from "../session/busy.ts";
import { describeTurn, requireTurn } from "../session/outcome.ts";
import { findOwner } from "../store/owner.ts";
import type { Api, CallContext } from "./api.ts";
import { getAttachments } from "./files/attachments.ts";
import { type PageRequest, paginate } from "./paging.ts";
import { presentOutcome, presentQuestion } from "./present.ts";
import { checkPrompt, checkSize } from "./prompt-check.ts";

/** Where a session stands, for a caller that is about to wait on it. */
export interface WaitStart {
  session_id: string;
  cursor: number;
  live: boolean;
  running: boolean;
  turn_id: string | undefined;
  known_turn: boolean;
}

/** Sends a message. Resolves once it is on disk, with the turn that it started or joined. */
export async function sendTurn(
  { api, by, receipt }: CallContext,
  id: string,
  request: SendTurnRequest,
): Promise<{ turn_id: string; delivery: string }> {
  // This throws for a config with a mistake, which refuses new work.
  api.config.get();
  await checkPrompt(request, by);

  const { images: imageIds, files: fileIds, client_id: source, ...message } = request;
  const images = imageIds?.map((imageId) => getUploadedImage(api, id, imageId));
  const files = getAttachments(api.store, id, fileIds);

  const sent = await api.workers.order(id, {
    type: "send",
    ...message,
    images,
    files,
    source,
    by,
    receipt,
  });
  return { turn_id: sent.turn_id ?? "", delivery: sent.delivery ?? "started" };
}

/** Answers a question. Returns the id of the turn that goes on. */
export async function answerQuestion(
  { api, by, receipt }: CallContext,
  id: string,
  question_id: string,
  answer: Answering["answer"],
): Promise<string> {
  checkSize("answer", answer.text ?? "", LIMITS.prompt_bytes);

  const result = await api.workers.order(id, { type: "answer", question_id, answer, by, receipt });
  return result.turn_id ?? "";
}

/** Returns a turn as it is now, or refuses an id that the session does not have. */
export function getTurn({ store }: Api, id: string, turnId: string): Turn {
  const view = store.view(id);
  return describeTurn(view, requireTurn(view.state, turnId));
}

/** Returns a page of a session's turns. */
export function listTurns({ store }: Api, id: string, page: PageRequest): Page<Turn> {
  const view = store.view(id);
  const { turns } = view.state;

  const getItem = (index: number): Turn | undefined => {
    const turn = turns[index];
    return turn && describeTurn(view, turn);
  };
  const getBytes = (index: number): number => {
    const turn = turns[index];
    return view.log.sizeOf(turn?.inputSeq ?? 1) + view.log.sizeOf(turn?.endSeq ?? 1);
  };
  return paginate({ length: turns.length, getItem, getBytes }, page);
}

/** Cancels a running or queued turn. One that has ended is returned as it is. */
export async function cancelTurn(
  { api, by }: CallContext,
  id: string,
  turnId: string,
): Promise<Turn> {
  const turn = getTurn(api, id, turnId);
  if (turn.ended_at) return turn;

  await api.workers.order(id, { type: "cancel", turn_id: turnId, by });
  return getTurn(api, id, turnId);
}

/** Says whether a session is busy, and with what. */
export function checkBusy(
  call: CallContext,
  id: string,
  options: Parameters<typeof describeBusy>[1],
): ReturnType<typeof describeBusy> {
  const status = describeBusy(call.api.store.view(id).state, options);
  return { ...status, question: status.question && presentQuestion(call, id, status.question) };
}

/** Returns the cursor to wait from, and the turn to wait for: the named one, else the current. */
export function prepareWait({ store }: Api, id: string, turnId: string | undefined): WaitStart {
  const { state, dir } = store.view(id);
  const currentTurnId = (state.turn ?? state.queue[0])?.id;
  const hasNamedTurn = turnId !== undefined && state.turnsById.has(turnId);

  return {
    session_id: state.id,
    cursor: state.cursor,
    live: findOwner(dir) !== undefined,
    running: currentTurnId !== undefined,
    turn_id: hasNamedTurn ? turnId : currentTurnId,
    known_turn: hasNamedTurn || turnId === undefined,
  };
}

/** Waits up to `timeout` seconds for a turn, or for whatever ends next after a cursor. */
export async function waitForOutcome(
  call: CallContext,
  id: string,
  request: { turn_id?: string; cursor?: number; timeout: number },
): Promise<Outcome> {
  const { state } = call.api.store.view(id);
  const { turn_id, cursor = state.cursor, timeout: seconds } = request;

  if (turn_id !== undefined) {
    requireTurn(state, turn_id);
  } else if (cursor > state.cursor) {
    throw new Refusal(
      "invalid_request",
      `A cursor is an event's seq, and this session's run from 0 to ${state.cursor}.`,
    );
  }

  const options = { seconds, signal: call.getAbortSignal(), wake: canWake(call) };
  return presentOutcome(call, await call.api.workers.wait(id, { cursor, turn_id }, options));
}

/** Waits for a turn that this call has just sent or answered. With 0 seconds it gives nothing. */
export async function waitForOwnTurn(
  call: CallContext,
  id: string,
  turn_id: string,
  seconds: number,
): Promise<Outcome | undefined> {
  if (seconds === 0) return undefined;

  const signal = call.getAbortSignal();
  const options = { seconds, signal, wake: canWake(call), justOrdered: true };
  return presentOutcome(call, await call.api.workers.wait(id, { turn_id }, options));
}

/** Only a caller that may send can start a session's worker by waiting on it. */
export function canWake({ by }: CallContext): boolean {
  return by.scope !== "read";
}

function getUploadedImage({ store }: Api, id: string, imageId: string): Image {
  try {
    return findImage(store.sessionDir(id), imageId);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      "bad_image",
      "`images` takes the ids that this session's image uploads returned.",
    );
  }
}
