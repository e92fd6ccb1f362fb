import { PARENT_LEVELS, type ParentLevel } from "../contract/common.ts";
import type { Sender } from "../contract/events.ts";
import type { Question } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";

const PARENT_EFFECTS: Record<ParentLevel, readonly string[]> = {
  hard: ["answer", "deny"],
  standard: ["answer", "deny", "spend"],
  soft: ["answer", "deny", "spend", "permit"],
};

const LEVELS: readonly string[] = PARENT_LEVELS;
const rank = (level: string): number => LEVELS.indexOf(level);

/** The tighter of the config's level and the session's. A level that this version does not know is `hard`. */
export function levelInForce(configured: ParentLevel, own: string | undefined): ParentLevel {
  return PARENT_LEVELS[Math.min(rank(configured), rank(own ?? configured))] ?? "hard";
}

export function mayApprove({ scope }: Sender): boolean {
  return scope === "approve" || scope === "admin";
}

export function checkMayRunShell(sender: Sender): void {
  if (mayApprove(sender)) return;
  throw new Refusal(
    "forbidden",
    `Running a command with ! needs the scope approve, which "${sender.token}" lacks.`,
  );
}

function allowedOptions(question: Question, sender: Sender, level: ParentLevel): string[] {
  if (sender.scope === "read") return [];
  if (!sender.parent) return question.options;
  const mayPermit = mayApprove(sender) && !question.person_only;
  const effects = PARENT_EFFECTS[level].filter((effect) => effect !== "permit" || mayPermit);
  return question.options.filter((_, index) => effects.includes(question.effects[index] ?? ""));
}

/** A question as one caller sees it. */
export function questionFor(question: Question, sender: Sender, level: ParentLevel): Question {
  return { ...question, allowed_options: allowedOptions(question, sender, level) };
}

/** Throws unless the sender may choose each of these options. */
export function checkChoice(
  question: Question,
  chosen: string[],
  sender: Sender,
  level: ParentLevel,
): void {
  const options = allowedOptions(question, sender, level);
  const refused = chosen.find((label) => !options.includes(label));
  if (refused === undefined) return;
  const continuing = question.kind === "continue";
  let cause = `Another agent may not choose "${refused}" while parent_answers is ${level}.`;
  if (!continuing && !mayApprove(sender))
    cause = `The token "${sender.token}" lacks the scope to allow an approval.`;
  else if (!continuing && level === "soft") cause = `Only a person may choose "${refused}" here.`;
  throw new Refusal(
    continuing ? "parent_continue_refused" : "parent_answers_refused",
    `${cause} Choose ${options.map((label) => `"${label}"`).join(" or ")}, or leave it to a person (chi --attach, or the web page).`,
    { options },
  );
}

/** The level that a session gets when `sender` asks for `wanted`: never above the config's, and looser only for a person. */
export function grantLevel(
  wanted: ParentLevel,
  own: string | undefined,
  configured: ParentLevel,
  by: Sender,
): ParentLevel {
  const current = levelInForce(configured, own);
  if (by.parent && rank(wanted) > rank(current)) {
    const detail = `Another agent can only tighten parent_answers, which is ${current} here. A person can loosen it.`;
    throw new Refusal("parent_answers_refused", detail);
  }
  return levelInForce(configured, wanted);
}
