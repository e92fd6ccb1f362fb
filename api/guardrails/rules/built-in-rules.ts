import type { Action, GitCall } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import type { ChiFileKind } from "../chi-files.ts";
import {
  discardsChanges,
  dropsUnreferenced,
  forcesBranchDelete,
  isDryRun,
  resetsHard,
  setsCommandKey,
} from "../shell/git.ts";
import { Options } from "../shell/options.ts";
import { callsChiApi, opensChiTerminal, widensRights } from "./chi-commands.ts";
import {
  changesGitOutside,
  GIT_HOOKS,
  matchesPath,
  mayWrite,
  reachesChiFiles,
  removesWidely,
  writesOutside,
  writesOverlay,
  writesPromptMemory,
} from "./conditions.ts";
import {
  breaksRepository,
  losesFileOutside,
  removesWorktreeByForce,
  unlessInTemp,
} from "./data-loss.ts";
import { destroysDatabase } from "./databases.ts";
import { destroysInfrastructure, killsWidely, publishes } from "./risky-commands.ts";
import { anyOf, defineRules, NARROW_SCOPES, PERSON_ONLY, type Predicate } from "./rule.ts";
import { accessesSecret } from "./secret-files.ts";

const PRIVATE: ChiFileKind[] = ["tokens", "remotes", "config", "state", "approvals"];
const UNWRITABLE: ChiFileKind[] = [...PRIVATE, "bundles", "hooks", "plugins"];
const STARTUP_FILE =
  /^\/\.((bash|zsh)rc|(bash_|z)?profile|zshenv|config\/(fish|autostart|systemd)\/.*)$/;

const GIT_CONFIG_FILE = /\/\.git\/config$|\/\.gitconfig$|\/\.config\/git\/config$/i;
const DISK_DEVICE = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/)/;
const SYSTEM_PROGRAM = /^(mkfs(\..+)?|wipefs|fdisk|parted|shutdown|reboot|halt|poweroff)$/;

/** Returns a predicate for any of some git subcommands, with options for which `holds` is true. */
function runsGit(
  subcommands: string,
  holds: (options: Options) => boolean = () => true,
  takingValues = "",
): Predicate {
  const names = subcommands.split(" ");

  return ({ command }) => {
    const git = command?.git;
    if (!git || !names.includes(git.subcommand)) return false;
    if (git.args[0] === "-h" || git.args[0] === "--help") return false;

    return holds(new Options(git.args, takingValues));
  };
}

function isGitCall(holds: (git: GitCall) => boolean): Predicate {
  return ({ command }) => command?.git !== undefined && holds(command.git);
}

function runsProgram(programs: RegExp): Predicate {
  return ({ command }) => command !== undefined && programs.test(command.program);
}

function runsOutputOf(programs: RegExp): Predicate {
  return ({ command }) => command?.runsOutputOf.some((program) => programs.test(program)) ?? false;
}

function writes({ accesses }: Action, pattern: RegExp): boolean {
  return accesses.some((access) => access.operation === "write" && matchesPath(access, pattern));
}

function commandChangesChiFiles({ command, accesses }: Action, context: CallContext): boolean {
  if (!command) return false;

  return accesses.filter(mayWrite).some((access) => {
    if (reachesChiFiles(access, context, UNWRITABLE) || matchesPath(access, GIT_HOOKS)) return true;

    // Any program may be handed a long output or a memory. Only a sure write counts for those.
    return access.operation === "write" && reachesChiFiles(access, context, ["output", "memories"]);
  });
}

function configuresGitCommand(action: Action): boolean {
  if (writes(action, GIT_CONFIG_FILE)) return true;

  const { command } = action;
  if (!command?.git) return false;
  if (setsCommandKey(command.git)) return true;

  return command.changedEnv.some((name) => /^GIT_CONFIG_(COUNT|PARAMETERS)$/.test(name));
}

function schedulesJob({ command }: Action): boolean {
  if (!command) return false;
  return ["crontab", "at", "batch"].includes(command.program) && !command.args.includes("-l");
}

function writesStartupFile({ accesses }: Action, context: CallContext): boolean {
  const written = accesses.filter(({ operation }) => operation === "write");
  const paths = written.flatMap(({ path, real }) => [path, real]);

  return paths.some((path) => {
    const homes = [context.home, context.options.paths.home];
    return homes.some(
      (home) => path.startsWith(home) && STARTUP_FILE.test(path.slice(home.length)),
    );
  });
}

const resetsWorkTree = anyOf([
  runsGit("reset", resetsHard),
  runsGit(
    "checkout switch",
    (options) => options.has("-f --force --discard-changes"),
    "-b -B -c -C",
  ),
  runsGit("submodule", (options) => options.operands[0] === "deinit" && options.has("-f --force")),
  runsGit(
    "read-tree",
    (options) => options.has("--reset") && options.has("-u") && !isDryRun(options),
  ),
  runsGit(
    "checkout-index",
    (options) => options.has("-f --force") && options.has("-a --all") && !options.has("--prefix"),
  ),
  isGitCall((git) => git.restoresAll),
]);

/** A rule that the gem ships too has the gem's id, so that a user's `disable` list carries over. */
export const BUILT_IN_RULES = defineRules("built-in", [
  {
    id: "shell-touches-chi",
    ...PERSON_ONLY,
    reason: "the command could change chi's own files or git's hooks",
    applies: commandChangesChiFiles,
  },
  {
    id: "chi-private-read",
    ...PERSON_ONLY,
    reason: "reads chi's tokens, configuration or state",
    applies: (action, context) =>
      action.accesses.some(
        (access) => access.operation === "read" && reachesChiFiles(access, context, PRIVATE),
      ),
  },
  {
    id: "chi-rights",
    ...PERSON_ONLY,
    reason: "uses chi in a way that could widen an agent's rights",
    applies: widensRights,
  },
  {
    id: "chi-answer-piped",
    ...PERSON_ONLY,
    reason: "opens chi's terminal, which answers as you",
    applies: opensChiTerminal,
  },
  {
    id: "chi-answer-http",
    ...PERSON_ONLY,
    reason: "calls chi's API for answers or rights",
    applies: callsChiApi,
  },
  {
    id: "prompt-memory-write",
    ...PERSON_ONLY,
    reason: "changes a memory that later sessions get in their system prompt",
    applies: writesPromptMemory,
  },
  {
    id: "model-overlay-write",
    ...PERSON_ONLY,
    reason: "changes what a memory tells one model",
    applies: writesOverlay,
  },
  {
    id: "git-hooks-write",
    verdict: "deny",
    reason: "git would run this file later, unasked",
    applies: (action) => !action.command && writes(action, GIT_HOOKS),
  },
  {
    id: "git-push",
    reason: "git push changes a remote repository",
    applies: anyOf([
      runsGit(
        "push send-pack",
        (options) => !isDryRun(options),
        "-o --push-option --repo --receive-pack --exec",
      ),
      runsGit("lfs", (options) => options.operands.includes("push") && !isDryRun(options)),
      runsGit("subtree", ({ operands }) => operands.includes("push")),
    ]),
  },
  {
    id: "git-reset-hard",
    reason: "throws away all uncommitted changes",
    applies: anyOf([removesWorktreeByForce, unlessInTemp(resetsWorkTree)]),
  },
  {
    id: "git-clean-force",
    reason: "git clean deletes files that git cannot bring back",
    applies: unlessInTemp(runsGit("clean", (options) => !isDryRun(options), "-e --exclude")),
  },
  {
    id: "git-branch-force-delete",
    reason: "deletes a branch whose commits may be nowhere else",
    applies: anyOf([
      runsGit("branch", forcesBranchDelete),
      runsGit("update-ref", (options) => options.has("-d")),
    ]),
  },
  {
    id: "git-history-rewrite",
    reason: "rewrites every commit",
    applies: runsGit("filter-branch filter-repo", (options) => !options.has("--dry-run --analyze")),
  },
  {
    id: "git-prune",
    reason: "deletes every stash, or what git keeps for bringing lost commits back",
    applies: isGitCall(dropsUnreferenced),
  },
  {
    id: "git-config-command",
    reason: "sets git configuration that can make git run other commands",
    applies: configuresGitCommand,
  },
  {
    id: "rm-rf-wide",
    reason: "deletes the whole repository, its .git, or a tree that is not known to be inside it",
    applies: removesWidely,
  },
  {
    id: "break-repo",
    reason: "moves the repository away, or removes or overwrites git's own data",
    applies: breaksRepository,
  },
  {
    id: "pipe-to-shell",
    reason: "runs code straight from a download",
    applies: runsOutputOf(/^(curl|wget|fetch|https?|xh|nc)$/),
  },
  {
    id: "base64-to-shell",
    reason: "runs code that is hidden by an encoding",
    applies: runsOutputOf(/^(base(32|64|nc)|xxd|openssl)$/),
  },
  {
    id: "sudo",
    reason: "runs a command as another user",
    applies: runsProgram(/^(sudo|sudoedit|doas|su|pkexec|run0|runuser)$/),
  },
  {
    id: "secret-files",
    reason: "reaches a file that usually holds keys or passwords",
    applies: accessesSecret,
  },
  {
    id: "system-change",
    reason: "erases a disk or shuts the machine down",
    applies: anyOf([runsProgram(SYSTEM_PROGRAM), (action) => writes(action, DISK_DEVICE)]),
  },
  {
    id: "startup-files",
    reason: "changes what runs at login or on a schedule",
    applies: anyOf([schedulesJob, writesStartupFile]),
  },
  {
    id: "publish",
    reason: "publishes, merges or deletes something that others use",
    applies: publishes,
  },
  {
    id: "infra-destroy",
    reason: "destroys servers, clusters or their data",
    applies: destroysInfrastructure,
  },
  {
    id: "database-destroy",
    reason: "drops or empties a database",
    applies: destroysDatabase,
  },
  {
    id: "kill-wide",
    reason: "ends processes that it did not start, chi's among them",
    applies: killsWidely,
  },
  {
    id: "destroy-outside-repo",
    reason: "deletes, moves or overwrites a file outside the session's repository",
    applies: losesFileOutside,
  },
  {
    id: "git-rebase",
    modes: ["strict"],
    reason: "a rebase rewrites commits",
    applies: runsGit("rebase", (options) => !options.has("--abort --continue --quit")),
  },
  {
    id: "write-outside-repo",
    modes: ["strict"],
    reason: "writes outside the session's repository",
    applies: writesOutside,
  },
  {
    id: "git-outside-repo",
    modes: ["strict"],
    scopes: ["once", "session", "rule"],
    reason: "changes a checkout that is not the session's",
    applies: changesGitOutside,
  },
  {
    id: "git-discard-worktree",
    models: ["small"],
    scopes: NARROW_SCOPES,
    reason: "overwrites uncommitted changes",
    applies: isGitCall(discardsChanges),
  },
  {
    id: "git-stash-drop",
    models: ["small"],
    scopes: NARROW_SCOPES,
    reason: "deletes stashed changes",
    applies: runsGit("stash", ({ operands }) => operands[0] === "drop" || operands[0] === "clear"),
  },
  {
    id: "unclear-command",
    scopes: ["once", "session", "repo"],
    reason: "chi cannot tell what this would run",
    applies: (action) => action.unclearReason !== undefined,
  },
]);
