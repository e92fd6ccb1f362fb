import type { Act } from "../act.ts";
import type { ChiFile } from "../chi-files.ts";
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
  isNamed,
  mayWrite,
  reaches,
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
} from "./losses.ts";
import { destroysInfrastructure, killsWidely, publishes } from "./outward-commands.ts";
import { anyOf, NARROW, PERSON_ONLY, rulesFrom, type Test } from "./rule.ts";
import { touchesSecret } from "./secret-files.ts";

const PRIVATE: ChiFile[] = ["tokens", "remotes", "config", "state", "approvals"];
const UNWRITABLE: ChiFile[] = [...PRIVATE, "bundles", "hooks", "plugins"];
const STARTUP_FILE =
  /^\/\.((bash|zsh)rc|(bash_|z)?profile|zshenv|config\/(fish|autostart|systemd)\/.*)$/;

function git(
  subcommands: string,
  holds: (options: Options) => boolean = () => true,
  takingValues = "",
): Test {
  const names = subcommands.split(" ");
  return ({ command }) =>
    !!command?.git &&
    names.includes(command.git.subcommand) &&
    !/^(-h|--help)$/.test(command.git.args[0] ?? "") &&
    holds(new Options(command.git.args, takingValues));
}

function runs(programs: RegExp): Test {
  return ({ command }) => !!command && programs.test(command.program);
}

function runsOutputOf(programs: RegExp): Test {
  return ({ command }) => !!command?.runsOutputOf.some((program) => programs.test(program));
}

function writes(act: Act, pattern: RegExp): boolean {
  return act.touches.some((touch) => touch.access === "write" && isNamed(touch, pattern));
}

/** Where the gem ships the same rule the id is the gem's, so that a user's `disable` list carries over. */
export const SHIPPED_RULES = rulesFrom("built-in", [
  {
    id: "shell-touches-chi",
    ...PERSON_ONLY,
    reason: "the command could change chi's own files or git's hooks",
    applies: (act, scene) =>
      !!act.command &&
      act.touches.some(
        (touch) =>
          (mayWrite(touch) && (reaches(touch, scene, UNWRITABLE) || isNamed(touch, GIT_HOOKS))) ||
          (touch.access === "write" && reaches(touch, scene, ["output", "memories"])),
      ),
  },
  {
    id: "chi-private-read",
    ...PERSON_ONLY,
    reason: "reads chi's tokens, configuration or state",
    applies: (act, scene) =>
      act.touches.some((touch) => touch.access === "read" && reaches(touch, scene, PRIVATE)),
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
    applies: (act) => !act.command && writes(act, GIT_HOOKS),
  },
  {
    id: "git-push",
    reason: "git push changes a remote repository",
    applies: anyOf([
      git(
        "push send-pack",
        (options) => !isDryRun(options),
        "-o --push-option --repo --receive-pack --exec",
      ),
      git("lfs", (options) => options.operands.includes("push") && !isDryRun(options)),
      git("subtree", ({ operands }) => operands.includes("push")),
    ]),
  },
  {
    id: "git-reset-hard",
    reason: "throws away all uncommitted changes",
    applies: anyOf([
      removesWorktreeByForce,
      unlessInTemp(
        anyOf([
          git("reset", resetsHard),
          git(
            "checkout switch",
            (options) => options.has("-f --force --discard-changes"),
            "-b -B -c -C",
          ),
          git(
            "submodule",
            (options) => options.operands[0] === "deinit" && options.has("-f --force"),
          ),
          git(
            "read-tree",
            (options) => options.has("--reset") && options.has("-u") && !isDryRun(options),
          ),
          git(
            "checkout-index",
            (options) =>
              options.has("-f --force") && options.has("-a --all") && !options.has("--prefix"),
          ),
          ({ command }) => !!command?.git?.restoresAll,
        ]),
      ),
    ]),
  },
  {
    id: "git-clean-force",
    reason: "git clean deletes files that git cannot bring back",
    applies: unlessInTemp(git("clean", (options) => !isDryRun(options), "-e --exclude")),
  },
  {
    id: "git-branch-force-delete",
    reason: "deletes a branch whose commits may be nowhere else",
    applies: anyOf([
      git("branch", forcesBranchDelete),
      git("update-ref", (options) => options.has("-d")),
    ]),
  },
  {
    id: "git-history-rewrite",
    reason: "rewrites every commit",
    applies: git("filter-branch filter-repo", (options) => !options.has("--dry-run --analyze")),
  },
  {
    id: "git-prune",
    reason: "deletes every stash, or what git keeps for bringing lost commits back",
    applies: ({ command }) => !!command?.git && dropsUnreferenced(command.git),
  },
  {
    id: "git-config-command",
    reason: "sets git configuration that can make git run other commands",
    applies: (act) =>
      writes(act, /\/\.git\/config$|\/\.gitconfig$|\/\.config\/git\/config$/i) ||
      (!!act.command?.git && setsCommandKey(act.command.git)) ||
      (!!act.command?.git &&
        act.command.changedEnv.some((name) => /^GIT_CONFIG_(COUNT|PARAMETERS)$/.test(name))),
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
    applies: runs(/^(sudo|sudoedit|doas|su|pkexec|run0|runuser)$/),
  },
  {
    id: "secret-files",
    reason: "reaches a file that usually holds keys or passwords",
    applies: touchesSecret,
  },
  {
    id: "system-change",
    reason: "erases a disk or shuts the machine down",
    applies: (act, scene) =>
      runs(/^(mkfs(\..+)?|wipefs|fdisk|parted|shutdown|reboot|halt|poweroff)$/)(act, scene) ||
      writes(act, /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/)/),
  },
  {
    id: "startup-files",
    reason: "changes what runs at login or on a schedule",
    applies: ({ command, touches }, scene) =>
      (!!command && /^(crontab|at|batch)$/.test(command.program) && !command.args.includes("-l")) ||
      touches.some(
        ({ access, path, real }) =>
          access === "write" &&
          [path, real].some((name) =>
            [scene.home, scene.options.paths.home].some(
              (home) => name.startsWith(home) && STARTUP_FILE.test(name.slice(home.length)),
            ),
          ),
      ),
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
    applies: git("rebase", (options) => !options.has("--abort --continue --quit")),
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
    scopes: NARROW,
    reason: "overwrites uncommitted changes",
    applies: ({ command }) => !!command?.git && discardsChanges(command.git),
  },
  {
    id: "git-stash-drop",
    models: ["small"],
    scopes: NARROW,
    reason: "deletes stashed changes",
    applies: git("stash", ({ operands }) => operands[0] === "drop" || operands[0] === "clear"),
  },
  {
    id: "unclear-command",
    scopes: ["once", "session", "repo"],
    reason: "chi cannot tell what this would run",
    applies: (act) => act.unclear !== undefined,
  },
]);
