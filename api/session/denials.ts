// With `on_ask: deny`, what would wait for a person is refused, and listed in the turn's ending.
import { headOf } from "../base/truncate.ts";
import type { SessionEvent } from "../contract/events.ts";
import type { Answer, Question } from "../contract/questions.ts";
import type { Denial } from "../contract/unattended.ts";
import type { SessionState } from "./state.ts";

/** An ending lists this many. The log has them all. */
const MAX_LISTED_DENIALS = 100;
const MAX_TEXT_CHARACTERS = 2000;

/** What a feature gets for a question that was not asked. Its text is for the model. */
export const NOBODY_ANSWERS: Answer = {
  dismiss: true,
  text: "Nobody is there to ask. Do what you can without it, and mention it in your answer.",
};

export function deniesQuestions({ setup }: SessionState): boolean {
  return setup.on_ask === "deny";
}

export function describeDenial(question: Pick<Question, "kind" | "text" | "approval">): Denial {
  const { tool, command, paths, rule } = question.approval ?? {};

  return {
    kind: question.kind,
    text: headOf(question.text, MAX_TEXT_CHARACTERS),
    tool,
    command: command && headOf(command, MAX_TEXT_CHARACTERS),
    paths,
    rule,
  };
}

/** Adds a denial to those that the next ending carries. One that a crash repeats counts once. */
export function foldDenial(state: SessionState, event: SessionEvent<"question.denied">): void {
  const isSideCommand = state.sideCommands.has(event.turn_id ?? "");
  if (isSideCommand || state.denials.size >= MAX_LISTED_DENIALS) return;

  state.denials.set(event.asked_by, event.denial);
}

/** Returns the denials of the running turn, or nothing when it has none. */
export function getDenials({ denials }: SessionState): Denial[] | undefined {
  return denials.size > 0 ? [...denials.values()] : undefined;
}
