// What an answer to a question does to a session: the events to write, or a thrown Refusal.
import type { ParentLevel } from "../contract/common.ts";
import type { EventDraft } from "../contract/events.ts";
import type { Answer, Question } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import type { OrderFields } from "./orders.ts";
import { checkMayChoose } from "./permissions.ts";
import { isContinueOffer, type SessionState } from "./state.ts";
import { endTurn } from "./turn-events.ts";

const MAX_QUOTED_CHARACTERS = 200;

/** A caller's answer to one question. */
export type Answering = OrderFields<"answer">;

/** Returns the events that record an answer. Declining the offer to continue also ends the turn. */
export function decideAnswer(
  state: SessionState,
  request: Answering,
  level: ParentLevel,
): EventDraft[] {
  const { question_id, by, receipt } = request;
  const question = getOpenQuestion(state, question_id);
  const answer = parseAnswer(question, request.answer);
  checkMayChoose(question, answer.options ?? [], by, level);

  const { turn_id } = question;
  const answered: EventDraft = {
    type: "question.answered",
    turn_id,
    question_id,
    answer,
    by,
    receipt,
  };
  if (!isContinueOffer(question) || effectOf(question, answer) === "spend") return [answered];

  const reason = answer.text ? `: ${answer.text}` : ".";
  const detail = `The turn reached its step limit and was not continued${reason}`;
  const afterAnswer = { ...state, question: undefined };
  return [answered, ...endTurn(afterAnswer, turn_id, { status: "limit", detail, by })];
}

/** Returns the effect of the chosen option. An answer that chooses none denies. */
function effectOf(question: Pick<Question, "options" | "effects">, answer: Answer): string {
  const index = question.options.indexOf(answer.options?.[0] ?? "");
  return question.effects[index] ?? "deny";
}

function getOpenQuestion(state: SessionState, id: string): Question {
  const question = state.question?.question;
  if (question?.id === id) return question;

  if (state.settledQuestions.has(id)) {
    throw new Refusal(
      "already_answered",
      "That question has been settled: it was answered first elsewhere, or its turn ended.",
    );
  }
  throw new Refusal("not_found", "This session has no such question.");
}

/** Returns the answer with the question's own labels, or throws if it does not fit the question. */
function parseAnswer(question: Question, given: Answer): Answer {
  if (question.kind === "tool_call") return parseToolResult(given);

  const { options: typed = [], text, is_error, dismiss } = given;
  if (is_error) {
    throw createInvalidAnswerError(question, "`is_error` is only for a client tool's call.");
  }

  const options = [...new Set(typed.map((label) => getLabel(question, label)))];

  const problem = dismiss
    ? findDismissalProblem(question, options)
    : findChoiceProblem(question, options, text);
  if (problem) throw createInvalidAnswerError(question, problem);

  return dismiss ? { dismiss, text } : { options, text };
}

/** Unlike a free answer, a result may be empty. */
function parseToolResult({ options = [], text, is_error, dismiss }: Answer): Answer {
  const hasResult = text !== undefined || is_error || dismiss;
  if (options.length > 0 || !hasResult) {
    const detail =
      "A tool call has no options. Give its result as `text`, with `is_error` if it failed.";
    throw new Refusal("invalid_request", detail, { options: [] });
  }

  return dismiss ? { dismiss, text } : { text, is_error };
}

/** A label may be typed in another case, as long as only one option fits. */
function getLabel(question: Question, given: string): string {
  if (question.options.includes(given)) return given;

  const wanted = given.trim().toLowerCase();
  const [label, ...others] = question.options.filter((option) => option.toLowerCase() === wanted);
  if (label !== undefined && others.length === 0) return label;

  const quoted = given.slice(0, MAX_QUOTED_CHARACTERS);
  throw createInvalidAnswerError(question, `"${quoted}" is not an option.`);
}

function findDismissalProblem(question: Question, options: string[]): string | undefined {
  if (options.length > 0) return "Either choose or dismiss, not both.";
  if (question.kind === "continue") return "The offer to continue cannot be dismissed.";
  return undefined;
}

function findChoiceProblem(question: Question, options: string[], text = ""): string | undefined {
  const hasText = text.trim() !== "";

  if (options.length > 1 && !question.multi_select) return "Choose one option only.";
  if (options.length === 0) {
    if (!hasText) return "Give `options`, `text` or `dismiss`.";
    if (!question.allow_freeform) return "This question takes no free answer.";
  }

  // Nobody would read the text, while its writer believes that they set a condition.
  if (hasText && question.kind !== "question" && effectOf(question, { options }) !== "deny") {
    return (
      "Text is the reason for a refusal, and cannot go with this option. " +
      "Send a message instead."
    );
  }
  return undefined;
}

function createInvalidAnswerError({ options }: Question, problem: string): Refusal {
  const labels = options.map((label) => `"${label}"`).join(", ");
  return new Refusal("invalid_request", `${problem} The options are: ${labels}.`, { options });
}
