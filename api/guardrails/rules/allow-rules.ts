// A rule with `verdict: allow` lifts the asks of built-in rules, for as much as it describes.
import type { Action, FileAccess } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import type { Rule } from "./rule.ts";

/** Whether an `allow` rule, which matches an action, lifts what `asking` has against it. */
export function liftsAsk(allow: Rule, asking: Rule, action: Action, context: CallContext): boolean {
  if (asking.source !== "built-in" || asking.verdict !== "ask") return false;

  return !asking.applies(getUnallowedPart(allow, action, context), context);
}

/**
 * To allow `npm test` is not to allow `npm test > ~/.bashrc`, and to allow the path `.env` is not
 * to allow `cat .env ~/.ssh/id_rsa`. This returns the part of an action that is left to judge.
 */
function getUnallowedPart(allow: Rule, action: Action, context: CallContext): Action {
  const { pattern, matchesPath } = allow;
  const isPathAllowed = (access: FileAccess): boolean =>
    matchesPath?.({ ...action, accesses: [access] }, context) ?? false;

  const accesses = action.accesses.filter((access) => !isPathAllowed(access));
  if (matchesPath && !pattern) return { ...action, accesses };

  // The command is allowed, with the files that it names itself.
  const { command, text, readOnly } = action;
  return {
    text,
    readOnly,
    accesses: pattern ? accesses.filter((access) => access.isRedirection) : [],
    command: command && { ...command, program: "", args: [], runsOutputOf: [], git: undefined },
  };
}
