import type { Answer, Question } from "../contract/questions.ts";

/** Release 0.1.0 logged an approval's options without their scopes, always under these labels. */
const SCOPES_BY_OLD_LABEL = new Map([
  ["Allow once", "once"],
  ["Allow for this session", "session"],
  ["Allow in this repository", "repo"],
  ["Allow this rule in this repository", "rule"],
]);

/**
 * Returns how far an answer allows a tool call, by the scopes that were logged with the question.
 * Returns undefined when the answer denies, or the question is no approval.
 */
export function findApprovedScope(question: Question, answer: Answer): string | undefined {
  const label = answer.options?.[0];
  if (question.kind !== "approval" || label === undefined) return undefined;
  if (!question.scopes) return SCOPES_BY_OLD_LABEL.get(label);

  return question.scopes[question.options.indexOf(label)];
}
