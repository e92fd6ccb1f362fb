import type { Answer, Question } from "../../contract/questions.ts";
import type { LiveSession, PreservedSection } from "../../engine/feature.ts";
import type { ContextState } from "./context-state.ts";
import { createSchemaNote } from "./output-schema.ts";
import { findPinnedOutputs } from "./pins.ts";
import { findFairCap, truncateMiddle, truncateToFile } from "./truncate.ts";

/** The most of the capacity that the turn's request, the pins and the features' texts may take. */
const REQUEST_SHARE = 0.25;
const PINS_SHARE = 0.3;
const FEATURES_SHARE = 0.15;
/** In fewer bytes than this, a file's path would crowd out the text itself. */
const MIN_BYTES_WITH_PATH = 400;

/** Text that must outlast a compaction word for word. */
export interface PreservedText {
  /** The message that holds it, if that is still whole. */
  messageId?: string;
  text: string;
  truncated: boolean;
}

/**
 * Returns what features keep, such as the plan, then all that the person said in the running turn,
 * and the pins. Each of the three is cut to its share of `capacityBytes`.
 */
export function collectPreservedTexts(
  { session, outputs }: ContextState,
  capacityBytes: number,
): PreservedText[] {
  const pins = findPinnedOutputs(session, outputs).map((output) => ({
    messageId: output.shown === "whole" ? output.id : undefined,
    title: `Pinned: ${output.tag}, ${output.label}`,
    text: outputs.readOriginal(output),
  }));

  const kept = session
    .featuresWith("preservedSections")
    .flatMap((feature) => feature.preservedSections());

  return [
    ...fitSections(session, kept, capacityBytes * FEATURES_SHARE),
    ...fitSections(session, getRunningRequest(session), capacityBytes * REQUEST_SHARE),
    ...fitSections(session, pins, capacityBytes * PINS_SHARE),
  ];
}

function getRunningRequest(session: LiveSession): PreservedSection[] {
  const { turn, turnsById } = session.state;
  if (!turn || turn.isCommand) return [];

  const inputSeq = turnsById.get(turn.id)?.inputSeq ?? 0;
  const input = session.read(inputSeq);
  if (!("message" in input)) return [];

  const { id, text } = input.message;
  const request = { messageId: id, title: "The request that you are working on", text };
  const said = [request, ...listLaterWords(session, turn.id, inputSeq)];
  if (!turn.outputSchema) return said;

  const note = createSchemaNote(turn.id, turn.outputSchema);
  return [...said, { messageId: note.id, title: "The form of your answer", text: note.text }];
}

/** Returns the steers that the model has read in a turn, and the answers to its questions. */
function listLaterWords(session: LiveSession, turnId: string, from: number): PreservedSection[] {
  const sections: PreservedSection[] = [];
  let question: Question | undefined;

  for (let seq = from + 1; seq <= session.state.cursor; seq++) {
    const event = session.read(seq);
    if (event.turn_id !== turnId) continue;

    if (event.type === "question.asked") question = event.question;
    if (event.type === "question.answered" && question) {
      sections.push(...describeAnswer(question, event.answer));
    }
    if (event.type === "message.added" && event.message.kind === "steer") {
      const { id, source = "the user", text } = event.message;
      const title = `Sent later by ${source}. Where it differs from the above, it holds`;
      sections.push({ messageId: id, title, text });
    }
  }
  return sections;
}

/** A bare "Allow" or "Continue" tells the model nothing that it needs later. */
function describeAnswer(question: Question, answer: Answer): PreservedSection[] {
  const chosen = question.kind === "question" ? (answer.options ?? []) : [];
  if (chosen.length === 0 && !answer.text) return [];

  const words = [...(answer.options ?? []), answer.text].filter(Boolean).join("; ");
  return [{ title: "The user was asked", text: `${question.text}\nThe answer: ${words}` }];
}

function fitSections(
  session: LiveSession,
  sections: PreservedSection[],
  bytes: number,
): PreservedText[] {
  const sizes = sections.map(({ text }) => Buffer.byteLength(text));
  const titleBytes = sections.reduce((sum, { title }) => sum + title.length, 0);
  const cap = findFairCap(sizes, bytes - titleBytes);

  return sections.map(({ messageId, title, text }) => {
    const kept =
      cap < MIN_BYTES_WITH_PATH
        ? truncateMiddle(text, Math.max(cap, 0))
        : truncateToFile(session, text, cap);
    return { messageId, text: `[${title}]\n${kept}`, truncated: kept !== text };
  });
}
