import { isWithin } from "../../workspace/folder.ts";
import type { Action } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import type { ChiFileKind } from "../chi-files.ts";
import { changesSharedState } from "../shell/git.ts";
import { changesGitOutside, reachesChiFiles, writesOutside } from "./conditions.ts";
import { defineRules, NARROW_SCOPES, PERSON_ONLY, type Predicate } from "./rule.ts";

/** Returns a predicate for a file tool, and not a command, writing these kinds of file. */
function toolWrites(...files: ChiFileKind[]): Predicate {
  return (action, context) =>
    !action.command &&
    action.accesses.some(
      (access) => access.operation === "write" && reachesChiFiles(access, context, files),
    );
}

function leavesWorkTree(action: Action, context: CallContext): boolean {
  const { command, readOnly, accesses } = action;
  if (writesOutside(action, context) || changesGitOutside(action, context)) return true;
  if (command?.git && changesSharedState(command.git)) return true;

  const used = accesses.filter(({ operation }) => operation === "use");
  if (used.some(({ real }) => isInOtherCheckout(real, context))) return true;

  if (readOnly || !command) return false;
  return command.dirs.some((dir) => context.isOutside(dir) && !context.isInTemp(`${dir}/file`));
}

function isInOtherCheckout(real: string, context: CallContext): boolean {
  if (isWithin(real, context.repo.root)) return false;
  return context.checkouts.some((checkout) => isWithin(real, checkout));
}

/** These hold in every mode, whatever `enabled` and `disable` say. */
export const CORE_RULES = defineRules("core", [
  {
    id: "chi-state",
    verdict: "deny",
    reason: "only chi writes its sessions, tokens and approvals",
    applies: toolWrites("state", "output", "tokens", "approvals"),
  },
  {
    id: "chi-bundles",
    verdict: "deny",
    reason: "installed bundles are changed with chi bundle",
    applies: toolWrites("bundles"),
  },
  {
    id: "chi-config",
    ...PERSON_ONLY,
    reason: "changes chi's configuration",
    applies: toolWrites("config", "remotes"),
  },
  {
    id: "chi-hooks",
    ...PERSON_ONLY,
    reason: "changes code that chi runs",
    applies: toolWrites("hooks", "plugins"),
  },
  {
    id: "child-boundary",
    scopes: NARROW_SCOPES,
    reason: "a delegate would change something outside its own work tree",
    applies: (action, context) => context.call.delegate === true && leavesWorkTree(action, context),
  },
]);
