import { ChiError } from "./chi-error.ts";
import type { Connection, RequestOptions } from "./connection.ts";
import { newIdempotencyKey } from "./retry.ts";
import { follow } from "./stream.ts";
import type { Answer, ChiEvent, Outcome, Question } from "./types.ts";
import { Watchdog } from "./watchdog.ts";

/** Shorter than the idle timeout of any usual proxy. */
export const SLICE_SECONDS = 25;

type Reply = Answer | string | undefined;

/** Returns an answer; or a string, which is an option's label or else free text; or undefined to leave it open. */
export type QuestionHandler = (question: Question) => Reply | Promise<Reply>;

export interface WaitOptions extends RequestOptions {
  /** By default the turn that is running, or else the next one to end. */
  turnId?: string;
  /** With no `turnId`: wait for the first ending after this `seq`. `onEvent` hears what comes after it. */
  cursor?: number;
  /** Seconds, after which the outcome is `running`. By default there is no limit. */
  timeout?: number;
  /** Without it, a question is the outcome. */
  onQuestion?: QuestionHandler;
  /** Hears the session's events and live text on the way, by default from the turn's start. Each event comes once. */
  onEvent?: (event: ChiEvent) => void;
}

/** Where a wait has got to. */
interface Place {
  turn_id: string | undefined;
  after: number | undefined;
}

/** Follows events up to the next outcome, moving `place` along. Undefined when time ran out or the caller aborted. */
async function watch(
  connection: Connection,
  id: string,
  place: Place,
  seconds: number,
  { signal, parent, onConnection, onEvent, patience = connection.patience }: WaitOptions,
): Promise<Outcome | undefined> {
  if (signal?.aborted || seconds === 0) return undefined;
  const limit = new Watchdog(signal);
  const timer = setTimeout(() => limit.hangUp(), Math.min(seconds * 1000, 2 ** 31 - 1));
  const url = (): string =>
    connection.urlOf("/v1/sessions/{id}/wait/events", { path: { id }, query: { ...place } });
  let broken = false;
  const onOutage: typeof onConnection = (state, error) => {
    broken ||= state === "reconnecting";
    if (broken) onConnection?.(state, error);
  };
  const options = { signal: limit.signal, parent, onConnection: onOutage, patience };
  try {
    for await (const event of follow<ChiEvent | { type: "outcome"; outcome: Outcome }>(
      connection,
      url,
      options,
    )) {
      if (event.type === "outcome") return event.outcome;
      if ("seq" in event) place.after = event.seq;
      // A connection that breaks between an ending and its outcome must not wait for the next ending.
      if (event.type === "turn.ended") place.turn_id ??= event.turn_id;
      onEvent?.(event);
    }
    return undefined;
  } finally {
    clearTimeout(timer);
    limit.release();
  }
}

function answerOf(reply: Answer | string, question: Question): Answer {
  if (typeof reply !== "string") return reply;
  return question.options.includes(reply) ? { options: [reply] } : { text: reply };
}

/** Waits in slices or on a stream, answering questions on the way. `known` is an outcome that the caller has already fetched. */
export async function waitFor(
  connection: Connection,
  id: string,
  options: WaitOptions,
  known?: Outcome,
): Promise<Outcome> {
  const {
    signal,
    parent,
    onConnection,
    onQuestion,
    patience = connection.patience,
    timeout = Infinity,
  } = options;
  const deadline = Date.now() + timeout * 1000;
  const left = (): number => Math.max(0, deadline - Date.now()) / 1000;
  const request = (): RequestOptions => ({
    signal,
    parent,
    onConnection,
    patience: Math.min(patience, left()),
  });
  let { turnId, cursor } = options;
  if (turnId === undefined && cursor === undefined) {
    // Fixing the point first means that an ending during a broken slice is not missed.
    const point = await connection.call("post", "/v1/sessions/{id}/wait/prepare", {
      path: { id },
      ...request(),
    });
    ({ turn_id: turnId, cursor } = point);
  }
  // A prepared cursor is now, while a turn's events are heard from its start.
  const place = { turn_id: turnId, after: turnId === undefined ? cursor : options.cursor };
  for (let outcome = known; ; outcome = undefined) {
    if (options.onEvent) outcome ??= await watch(connection, id, place, left(), options);
    const query = { turn_id: turnId, cursor, timeout: Math.min(SLICE_SECONDS, left()) };
    outcome ??= await connection.call("get", "/v1/sessions/{id}/wait", {
      path: { id },
      query,
      ...request(),
    });
    if (outcome.status === "running" && left() > 0.01) continue;
    if (outcome.status !== "question") return outcome;
    const reply = await onQuestion?.(outcome.question);
    if (reply === undefined) return outcome;
    try {
      await connection.call("post", "/v1/sessions/{id}/questions/{question_id}/answer", {
        path: { id, question_id: outcome.question.id },
        body: answerOf(reply, outcome.question),
        idempotencyKey: newIdempotencyKey(),
        ...request(),
      });
    } catch (error) {
      // Someone else was first, and the turn goes on with their answer.
      if (!(error instanceof ChiError && error.code === "already_answered")) throw error;
    }
  }
}
