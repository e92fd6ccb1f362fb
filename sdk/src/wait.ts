import { ChiError } from "./chi-error.ts";
import type { Connection, RequestOptions } from "./connection.ts";
import { newIdempotencyKey } from "./retry.ts";
import type { Answer, Outcome, Question } from "./types.ts";

/** Shorter than the idle timeout of any usual proxy. */
export const SLICE_SECONDS = 25;

type Reply = Answer | string | undefined;

/** Returns an answer; or a string, which is an option's label or else free text; or undefined to leave it open. */
export type QuestionHandler = (question: Question) => Reply | Promise<Reply>;

export interface WaitOptions extends RequestOptions {
  /** By default the turn that is running, or else the next one to end. */
  turnId?: string;
  /** With no `turnId`: wait for the first ending after this `seq`. */
  cursor?: number;
  /** Seconds, after which the outcome is `running`. By default there is no limit. */
  timeout?: number;
  /** Without it, a question is the outcome. */
  onQuestion?: QuestionHandler;
}

function answerOf(reply: Answer | string, question: Question): Answer {
  if (typeof reply !== "string") return reply;
  return question.options.includes(reply) ? { options: [reply] } : { text: reply };
}

/** Waits in slices, answering questions on the way. `known` is an outcome that the caller has already fetched. */
export async function waitFor(
  connection: Connection,
  id: string,
  options: WaitOptions,
  known?: Outcome,
): Promise<Outcome> {
  const { signal, parent, onConnection, onQuestion, patience = connection.patience, timeout = Infinity } = options;
  const deadline = Date.now() + timeout * 1000;
  const left = (): number => Math.max(0, deadline - Date.now()) / 1000;
  const request = (): RequestOptions => ({ signal, parent, onConnection, patience: Math.min(patience, left()) });
  let { turnId, cursor } = options;
  if (turnId === undefined && cursor === undefined) {
    // Fixing the point first means that an ending during a broken slice is not missed.
    const point = await connection.call("post", "/v1/sessions/{id}/wait/prepare", { path: { id }, ...request() });
    ({ turn_id: turnId, cursor } = point);
  }
  for (let outcome = known; ; outcome = undefined) {
    const query = { turn_id: turnId, cursor, timeout: Math.min(SLICE_SECONDS, left()) };
    outcome ??= await connection.call("get", "/v1/sessions/{id}/wait", { path: { id }, query, ...request() });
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
