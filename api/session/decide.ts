// What a message, a note or an answer does to a session: the events to write, or a thrown Refusal.

import type { ParentLevel } from "../contract/common.ts";
import type { Draft, Receipt, Sender } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Image, Message } from "../contract/messages.ts";
import type { Answer, Question } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Delivery } from "../contract/turns.ts";
import { hasRunningTasks } from "./background.ts";
import { busy } from "./busy.ts";
import { newId } from "./ids.ts";
import { checkChoice } from "./parent-gate.ts";
import { type Accepted, isOwnOffer, type SessionState } from "./state.ts";
import { endTurn, startTurn } from "./turn-edges.ts";

const INBOX_CHARACTERS = 4 * LIMITS.prompt_bytes;

export interface Send {
  prompt: string;
  by?: Sender;
  receipt?: Receipt;
  images?: Image[];
  delivery?: Delivery;
  unless_busy?: boolean;
  output_schema?: Record<string, unknown>;
  /** For a message that chi itself sends, such as a reminder. */
  kind?: string;
  source?: string;
  /** The prompt is a command: one that takes its turn, or one that runs beside whatever is running. */
  command?: "turn" | "aside";
}

/** What an earlier command with this receipt did, if there was one. */
export function recall(state: SessionState, receipt: Receipt | undefined): Accepted | undefined {
  const earlier = receipt && state.receipts.get(receipt.key);
  if (earlier) checkSameRequest(earlier.request, receipt);
  return earlier?.accepted;
}

export function checkSameRequest(earlier: string | undefined, receipt: Receipt): void {
  if (earlier === receipt.request) return;
  throw new Refusal(
    "idempotency_mismatch",
    "This Idempotency-Key was used with another body. Use a new key.",
  );
}

export function checkNotBusy(state: SessionState, options?: { queue: boolean }): void {
  const { detail, reason, turn_id } = busy(state, options);
  if (detail) throw new Refusal("busy", detail, { reason, turn_id });
}

/** Deleting a session, or taking it from its worker, must end no work. */
export function checkAtRest(state: SessionState): void {
  checkNotBusy(state);
  if (!hasRunningTasks(state)) return;
  const detail = "Background tasks are running. Wait for them, or stop the session first.";
  throw new Refusal("busy", detail, { reason: "background_tasks" });
}

export function decideSend(state: SessionState, send: Send): Draft[] {
  const {
    prompt: text,
    by,
    receipt,
    images,
    delivery = "steer",
    output_schema,
    kind,
    source,
    command,
  } = send;
  const message: Message = {
    id: newId("m"),
    role: "user",
    kind,
    text,
    source,
    ...(images?.length && { images }),
  };
  const input = { turn_id: newId("t"), message, by, receipt };
  if (command === "aside") return [{ type: "command.started", ...input }];
  if (send.unless_busy) checkNotBusy(state, { queue: delivery === "queue" });

  const own = { ...input, output_schema, ...(command && { is_command: true }) };
  const { turn } = state;
  if (!turn && state.queue.length === 0) return startTurn(own);

  const joins = delivery !== "queue" && !command && !message.images && !output_schema;
  if (!turn || turn.isCommand || !joins) {
    if (state.queue.length >= LIMITS.queued_turns) {
      throw new Refusal(
        "queue_full",
        `${LIMITS.queued_turns} turns are queued. Wait for some to end, or cancel them.`,
      );
    }
    return [{ type: "turn.queued", ...own }];
  }
  // Only a sender's message takes the place of an answer to the offer; chi's own news waits behind it.
  if (isOwnOffer(state.question?.question) && !kind) {
    const detail = "The turn reached its step limit, and a new message came instead of an answer.";
    return [...endTurn(state, turn.id, { status: "limit", detail }), ...startTurn(own)];
  }
  checkInboxRoom(state, text);
  const steer = { ...message, kind: kind ?? "steer" };
  return [
    {
      type: "message.queued",
      ...input,
      turn_id: turn.id,
      message: steer,
      ...(delivery === "cut" && { cut: true }),
    },
  ];
}

export interface Note {
  text: string;
  source?: string;
  kind?: string;
  by?: Sender;
  receipt?: Receipt;
}

export function decideNote(
  state: SessionState,
  { text, source, kind = "note", by, receipt }: Note,
): Draft[] {
  const message = { id: newId("m"), role: "user", kind, text, source };
  if (!state.turn) return [{ type: "message.added", message, by, receipt }];
  checkInboxRoom(state, text);
  return [{ type: "message.queued", message, by, receipt }];
}

function checkInboxRoom({ inbox }: SessionState, text: string): void {
  const characters = inbox.reduce((sum, entry) => sum + entry.message.text.length, text.length);
  if (inbox.length < LIMITS.queued_turns && characters <= INBOX_CHARACTERS) return;
  throw new Refusal(
    "queue_full",
    "Too many messages are waiting for the running turn. Wait for it to read them.",
  );
}

export interface Answering {
  question_id: string;
  answer: Answer;
  by: Sender;
  receipt?: Receipt;
}

export function decideAnswer(
  state: SessionState,
  answering: Answering,
  level: ParentLevel,
): Draft[] {
  const { question_id, by, receipt } = answering;
  const question = state.question?.question;
  if (question?.id !== question_id) {
    if (!state.settledQuestions.has(question_id))
      throw new Refusal("not_found", "This session has no such question.");
    throw new Refusal(
      "already_answered",
      "That question has been settled: it was answered first elsewhere, or its turn ended.",
    );
  }
  const answer = validAnswer(question, answering.answer);
  checkChoice(question, answer.options ?? [], by, level);
  const { turn_id } = question;
  const answered: Draft = { type: "question.answered", turn_id, question_id, answer, by, receipt };
  const stops = isOwnOffer(question) && effectOf(question, answer) !== "spend";
  if (!stops) return [answered];
  const detail = `The turn reached its step limit and was not continued${answer.text ? `: ${answer.text}` : "."}`;
  return [
    answered,
    ...endTurn({ ...state, question: undefined }, turn_id, { status: "limit", detail, by }),
  ];
}

/** What an answer does. With no option chosen, nothing is allowed. */
export function effectOf(question: Pick<Question, "options" | "effects">, answer: Answer): string {
  return question.effects[question.options.indexOf(answer.options?.[0] ?? "")] ?? "deny";
}

/** The answer with the question's own labels, which may have been typed in another case. */
function validAnswer(question: Question, { options: typed = [], text, dismiss }: Answer): Answer {
  const { options: labels, kind } = question;
  const invalid = (why: string): Refusal =>
    new Refusal(
      "invalid_request",
      `${why} The options are: ${labels.map((label) => `"${label}"`).join(", ")}.`,
      {
        options: labels,
      },
    );
  const labelFor = (given: string): string => {
    const loose = labels.filter((label) => label.toLowerCase() === given.trim().toLowerCase());
    const label = labels.includes(given) ? given : loose.length === 1 && loose[0];
    if (typeof label !== "string") throw invalid(`"${given.slice(0, 200)}" is not an option.`);
    return label;
  };
  const options = [...new Set(typed.map(labelFor))];
  if (dismiss) {
    if (options.length > 0) throw invalid("Either choose or dismiss, not both.");
    if (kind === "continue") throw invalid("The offer to continue cannot be dismissed.");
    return { dismiss, text };
  }
  if (options.length > 1 && !question.multi_select) throw invalid("Choose one option only.");
  if (options.length === 0 && !text?.trim()) throw invalid("Give `options`, `text` or `dismiss`.");
  if (options.length === 0 && !question.allow_freeform)
    throw invalid("This question takes no free answer.");
  // Nobody would read it, while its writer believes that they set a condition.
  if (kind !== "question" && text?.trim() && effectOf(question, { options }) !== "deny") {
    throw invalid(
      "Text is the reason for a refusal, and cannot go with this option. Send a message instead.",
    );
  }
  return { options, text };
}
