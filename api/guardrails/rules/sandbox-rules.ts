// In a sandbox, the rules that chi ships ask only about what the sandbox does not prevent. The
// user's own rules, and every deny, hold as they do outside.

import { isWithin } from "../../workspace/folder.ts";
import type { SandboxPolicy } from "../../workspace/sandbox/policy.ts";
import { type Action, type FileAccess, isKnown, UNKNOWN } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import { mayWrite } from "./conditions.ts";
import type { Rule } from "./rule.ts";

/** What a rule protects, and so what a sandbox must be able to reach for the rule to matter. */
type Stake = "nothing" | "hosts" | "work" | "hosts or work" | "written files";

/** A rule that is not listed asks about whichever of a call's files the sandbox can reach. */
const STAKES: Readonly<Record<string, Stake>> = {
  // Whatever code runs, it runs in the sandbox.
  "unclear-command": "nothing",
  "pipe-to-shell": "nothing",
  "base64-to-shell": "nothing",

  // The sandbox has no privileges, devices or tokens, and its own processes and home folder.
  sudo: "nothing",
  "system-change": "nothing",
  "kill-wide": "nothing",
  "chi-rights": "nothing",
  "chi-answer-piped": "nothing",
  "startup-files": "written files",

  // The user's `.git` is never writable.
  "git-branch-force-delete": "nothing",
  "git-history-rewrite": "nothing",
  "git-prune": "nothing",
  "git-rebase": "nothing",
  "git-stash-drop": "nothing",
  "git-config-command": "nothing",
  "git-outside-repo": "work",

  publish: "hosts",
  "infra-destroy": "hosts",
  "chi-answer-http": "hosts",
  "database-destroy": "hosts or work",

  "git-reset-hard": "work",
  "git-clean-force": "work",
  "git-discard-worktree": "work",
  "rm-rf-wide": "written files",
  "break-repo": "written files",
  "destroy-outside-repo": "written files",
  "write-outside-repo": "written files",
  "child-boundary": "written files",
};

/** Whether a shipped rule that asks about an action still has reason to, in this sandbox. */
export function asksInSandbox(
  rule: Rule,
  action: Action,
  context: CallContext,
  sandbox: SandboxPolicy,
): boolean {
  const hasHosts = sandbox.hosts.patterns.length > 0;
  const userFolders = listUserFolders(sandbox, context);

  switch (STAKES[rule.id]) {
    case "nothing":
      return false;
    case "hosts":
      return hasHosts;
    case "work":
      return userFolders.length > 0;
    case "hosts or work":
      return hasHosts || userFolders.length > 0;

    case "written files": {
      const accesses = action.accesses.filter((access) =>
        mayChangeUserFiles(access, sandbox, userFolders),
      );
      return accesses.some(mayWrite) && rule.applies({ ...action, accesses }, context);
    }

    default: {
      const accesses = action.accesses.flatMap((access) => narrowAccess(access, sandbox));
      return rule.applies({ ...action, accesses }, context);
    }
  }
}

/** The writable folders that may hold the user's work. A session's worktree holds only its own. */
function listUserFolders(sandbox: SandboxPolicy, { call }: CallContext): string[] {
  const own = Object.values(sandbox.privateFolders);
  if (call.worktree) own.push(call.worktree);

  return sandbox.writable.filter((path) => !own.some((folder) => isWithin(path, folder)));
}

function mayChangeUserFiles(
  access: FileAccess,
  sandbox: SandboxPolicy,
  userFolders: string[],
): boolean {
  if (mayReachFromAbove(access, userFolders)) return true;

  const { real } = access;
  return sandbox.mayWrite(real) && userFolders.some((folder) => isWithin(real, folder));
}

/** Returns as much of an access as the sandbox lets happen. */
function narrowAccess(access: FileAccess, sandbox: SandboxPolicy): FileAccess[] {
  const { real, operation } = access;
  if (sandbox.mayWrite(real) || !isKnown(real.charAt(0))) return [access];

  if (operation === "write" || !sandbox.mayRead(real)) return [];
  return [operation === "use" ? { ...access, operation: "read" } : access];
}

/** Whether a recursion, a pattern or an unknown part of the path may lead into one of `folders`. */
function mayReachFromAbove({ real, depth }: FileAccess, folders: string[]): boolean {
  const [fixedStart = ""] = real.split(UNKNOWN, 1)[0]?.split(/[*?[]/, 1) ?? [];
  if (fixedStart !== real) return folders.some((folder) => folder.startsWith(fixedStart));

  return depth !== undefined && folders.some((folder) => isWithin(folder, real));
}
