import { repoOf } from "../../workspace/repository.ts";
import { type GitCall, isKnown, TRAILING_WILDCARD, UNKNOWN } from "../action.ts";
import type { Disk } from "../disk.ts";
import { resolveCd } from "./builtins.ts";
import { type FileUse, getGitFileUses } from "./file-uses.ts";
import {
  GIT_VALUE_OPTIONS,
  getCommandsRunByGit,
  getRestoredPaths,
  isGitSubcommand,
  isReadOnlyGit,
} from "./git.ts";
import type { Invocation } from "./invocation.ts";
import { Options } from "./options.ts";
import { predictOutput } from "./predict-output.ts";
import { resolveFiles } from "./resolve-files.ts";
import { createResult, getChildState, literal, type ShellResult, union } from "./state.ts";

/** Variables whose value git runs as a command. */
const COMMAND_VARIABLE =
  /^(GIT_(SSH_COMMAND|EDITOR|SEQUENCE_EDITOR|PAGER|EXTERNAL_DIFF|ASKPASS)|EDITOR|VISUAL|PAGER)$/;

/** Whether a program is `git`, or a subcommand under its own name, such as `git-push`. */
export function isGitProgram(program: string): boolean {
  if (program === "git") return true;
  return program.startsWith("git-") && isGitSubcommand(program.slice("git-".length));
}

/**
 * Records a git command's subcommand, folders and files, and analyzes the commands that it runs.
 */
export function analyzeGit(call: Invocation): ShellResult {
  const { state, disk, command } = call;
  const words =
    command.program === "git"
      ? command.args
      : [command.program.slice("git-".length), ...command.args];
  const options = new Options(words, GIT_VALUE_OPTIONS, { inOrder: true });
  const [subcommand = "", ...args] = options.operands;

  let { dirs } = state;
  for (const target of options.values("-C")) dirs = resolveCd(target, dirs, disk);

  const git: GitCall = {
    subcommand,
    args,
    settings: options.values("-c --config-env"),
    dirs: getAffectedDirs(call, options, dirs),
    restoresAll: false,
  };
  const [firstDir = UNKNOWN] = git.dirs;
  const top = isKnown(firstDir) ? repoOf(firstDir, disk).root : UNKNOWN;
  git.restoresAll = restoresWholeTree(git, top, dirs, disk);
  command.git = git;

  call.addFiles(getGitFileUses(git, top), dirs);
  if (!isReadOnlyGit(git) || git.settings.length > 0) call.action.readOnly = false;
  if (subcommand !== "" && !isGitSubcommand(subcommand)) {
    call.markUnclear("it is a git alias or add-on that chi does not know");
  }
  analyzeNestedCommands(call, git, dirs);

  const listsAll = subcommand === "ls-files" && args.every((arg) => arg === "-z");
  const text = predictOutput(command, state.dirs, disk);
  return createResult(state, { text, producers: [], paths: listsAll ? ["./*"] : undefined });
}

/** Git acts where it runs, and wherever an option or a variable points it. */
function getAffectedDirs(call: Invocation, options: Options, dirs: readonly string[]): string[] {
  const fromEnv = ["GIT_DIR", "GIT_WORK_TREE"].flatMap(
    (name) => call.state.vars.get(name)?.text ?? [],
  );
  const targets = [...options.values("--git-dir --work-tree"), ...fromEnv];

  const named = targets.flatMap((target) => resolveCd(target, dirs, call.disk));
  return call.resolveDirs(union(dirs, named));
}

function restoresWholeTree(
  git: GitCall,
  top: string,
  dirs: readonly string[],
  disk: Disk,
): boolean {
  if (!isKnown(top)) return false;

  const uses = getRestoredPaths(git, top).map((name): FileUse => ({ operation: "list", name }));
  return resolveFiles(uses, dirs, disk).some(
    ({ real }) => real.replace(TRAILING_WILDCARD, "") === top,
  );
}

function analyzeNestedCommands(call: Invocation, git: GitCall, dirs: readonly string[]): void {
  const { state } = call;
  const variables = state.exported.filter((name) => COMMAND_VARIABLE.test(name));
  const fromEnv = variables.flatMap((name) => state.vars.get(name) ?? []);

  const childState = { ...getChildState(state), dirs, exported: [] };
  for (const code of [...fromEnv, ...getCommandsRunByGit(git).map(literal)]) {
    call.analyzeCode(code, childState);
  }
}
