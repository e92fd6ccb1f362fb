// A refusal because a question is open ends with the command that answers it.
import type { Cli } from "../cli.ts";
import { Failure, isChiError } from "../failure.ts";
import { formatAnswerCommand, formatQuestion } from "./question.ts";

const QUESTION_REASONS = [
  "question_pending",
  "approval_pending",
  "continue_offered",
  "relays_open",
];

/** Returns the error with the question and its command added, or as it is if it has another cause. */
export async function explainOpenQuestion(cli: Cli, error: unknown): Promise<unknown> {
  const isRefusal = error instanceof Failure || isChiError(error, "busy", "restart_refused");
  if (!isRefusal) return error;

  const { message, exitCode, fields } = cli.explain(error);
  const { session_id: id, reason = "" } = fields;
  if (id === undefined || !QUESTION_REASONS.includes(reason)) return error;

  try {
    // As a parent, so that the question's allowed options are those of `chi answer`.
    const chi = await cli.connect({ parent: true });
    const { question } = await chi.call("get", "/v1/sessions/{id}", { path: { id }, patience: 0 });

    const command = question && formatAnswerCommand(cli, id, question);
    if (!command) return error;

    const hints = [formatQuestion(cli, id, question)];
    const answer = { question_id: question.id, answer_with: command };
    return new Failure(message, exitCode, { ...fields, ...answer }, hints);
  } catch (cause) {
    cli.warn(`Cannot fetch the open question: ${cli.explain(cause).message}`);
    return error;
  }
}
