// A refusal because a question is open ends with the command that answers it.
import type { Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { Failure } from "../failure.ts";
import { formatAnswerCommand } from "./question.ts";

const QUESTION_REASONS = [
  "question_pending",
  "approval_pending",
  "continue_offered",
  "relays_open",
];

const MAX_QUOTED_CHARACTERS = 300;

/** Returns the error with the question and its command added, or as it is if none caused it. */
export async function explainOpenQuestion(cli: Cli, error: unknown): Promise<unknown> {
  const { message, exitCode, fields } = cli.explain(error);
  const { session_id: id, reason = "" } = fields;
  if (id === undefined || !QUESTION_REASONS.includes(reason)) return error;

  const question = await fetchQuestion(cli, id);
  const command = question && formatAnswerCommand(cli, id, question);
  if (!command) return error;

  const detail = `${message} ${quoteQuestion(question)} Answer with: ${command}`;
  return new Failure(detail, exitCode, { ...fields, answer_with: command });
}

/** A failure here is only a warning, since the refusal is what the user must hear. */
async function fetchQuestion(cli: Cli, id: string): Promise<Question | undefined> {
  try {
    // As a parent, so that the question's allowed options are those of `chi answer`.
    const chi = await cli.connect({ parent: true });
    const session = await chi.call("get", "/v1/sessions/{id}", { path: { id }, patience: 0 });
    return session.question ?? undefined;
  } catch (error) {
    cli.warn(`Cannot fetch the open question: ${cli.explain(error).message}`);
    return undefined;
  }
}

function quoteQuestion({ text, options }: Question): string {
  const isCut = text.length > MAX_QUOTED_CHARACTERS;
  const quote = `"${text.slice(0, MAX_QUOTED_CHARACTERS)}"`;
  const note = isCut ? ", cut short: `chi sessions show` has it all" : "";

  const choices = options.map((label, index) => `${index + 1}: ${label}`).join(", ");
  return `It asks ${quote}${choices && ` (${choices})`}${note}.`;
}
