// What a caller may approve. A parent is a caller that is another agent and not the person, and
// the session's `parent_answers` level limits it.
import { PARENT_LEVELS, type ParentLevel } from "../contract/common.ts";
import { isCommandOpenToConfined } from "../contract/confined.ts";
import type { Question } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Sender } from "../contract/sender.ts";

/** The effects of the options that a parent may choose at each level. */
const PARENT_EFFECTS: Record<ParentLevel, readonly string[]> = {
  hard: ["answer", "deny"],
  standard: ["answer", "deny", "spend"],
  soft: ["answer", "deny", "spend", "permit"],
};

/** A looser level has a higher rank, and an unknown one has -1. */
function getRank(level: string): number {
  const levels: readonly string[] = PARENT_LEVELS;
  return levels.indexOf(level);
}

/** Returns the tighter of the config's level and the session's. An unknown level is `hard`. */
export function levelInForce(configured: ParentLevel, own: string | undefined): ParentLevel {
  const rank = Math.min(getRank(configured), getRank(own ?? configured));
  return PARENT_LEVELS[rank] ?? "hard";
}

/**
 * Returns the level that a session gets when a caller asks for `wanted`. It is never looser than
 * the config's. Throws if a parent tries to loosen it.
 */
export function grantLevel(
  wanted: ParentLevel,
  own: string | undefined,
  configured: ParentLevel,
  by: Sender,
): ParentLevel {
  const current = levelInForce(configured, own);

  if (by.parent && getRank(wanted) > getRank(current)) {
    throw new Refusal(
      "parent_answers_refused",
      `Another agent can only tighten parent_answers, which is ${current} here. ` +
        "A person can loosen it.",
    );
  }
  return levelInForce(configured, wanted);
}

/** Whether the sender's token has the scope to allow an approval. */
export function mayApprove({ scope }: Sender): boolean {
  return scope === "approve" || scope === "admin";
}

/** Throws unless the sender may run a `!` command. */
export function checkMayRunShell(sender: Sender): void {
  if (mayApprove(sender)) return;

  const detail = `Running a command with ! needs the scope approve, which "${sender.token}" lacks.`;
  throw new Refusal("forbidden", detail);
}

/** Throws if the sender is a confined token, and this slash command is not open to one. */
export function checkMayRunCommand({ token, confined }: Sender, name: string): void {
  if (confined === undefined || isCommandOpenToConfined(name)) return;

  throw new Refusal("forbidden", `The token "${token}" is confined, and may not run /${name}.`);
}

/** Returns a question as one caller sees it, with the options that this caller may choose. */
export function questionFor(question: Question, sender: Sender, level: ParentLevel): Question {
  return { ...question, allowed_options: getAllowedOptions(question, sender, level) };
}

/** Throws unless the sender may choose each of these options. */
export function checkMayChoose(
  question: Question,
  chosen: string[],
  sender: Sender,
  level: ParentLevel,
): void {
  const options = getAllowedOptions(question, sender, level);
  const refused = chosen.find((label) => !options.includes(label));
  if (refused === undefined) return;

  const code = question.kind === "continue" ? "parent_continue_refused" : "parent_answers_refused";
  const cause = explainRefusal(question, refused, sender, level);
  const labels = options.map((label) => `"${label}"`).join(" or ");
  const advice = `Choose ${labels}, or leave it to a person (chi --attach, or the web page).`;
  throw new Refusal(code, `${cause} ${advice}`, { options });
}

function getAllowedOptions(question: Question, sender: Sender, level: ParentLevel): string[] {
  if (sender.scope === "read") return [];
  if (!sender.parent) return question.options;

  const mayPermit = mayApprove(sender) && !question.person_only;
  const effects = PARENT_EFFECTS[level].filter((effect) => effect !== "permit" || mayPermit);
  return question.options.filter((_, index) => effects.includes(question.effects[index] ?? ""));
}

function explainRefusal(
  question: Question,
  label: string,
  sender: Sender,
  level: ParentLevel,
): string {
  const byLevel = `Another agent may not choose "${label}" while parent_answers is ${level}.`;
  if (question.kind === "continue") return byLevel;

  if (!mayApprove(sender)) {
    return `The token "${sender.token}" lacks the scope to allow an approval.`;
  }
  return level === "soft" ? `Only a person may choose "${label}" here.` : byLevel;
}
