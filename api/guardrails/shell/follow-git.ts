import { repoOf } from "../../workspace/repository.ts";
import { EVERYTHING, type GitCall, isKnown, UNKNOWN } from "../act.ts";
import { dirsAfter } from "./builtins.ts";
import { type FileUse, gitFileUses } from "./file-uses.ts";
import {
  commandsRunByGit,
  GIT_VALUE_OPTIONS,
  gitOnlyReads,
  isGitSubcommand,
  restoredPaths,
} from "./git.ts";
import type { Invocation } from "./invocation.ts";
import { Options } from "./options.ts";
import { printed } from "./printed.ts";
import { inherited, type Outcome, unchanged, union } from "./state.ts";
import { touchesOf } from "./touches.ts";

/** Variables whose value git runs as a command. */
const GIT_COMMANDS =
  /^(GIT_(SSH_COMMAND|EDITOR|SEQUENCE_EDITOR|PAGER|EXTERNAL_DIFF|ASKPASS)|EDITOR|VISUAL|PAGER)$/;

export function followGit(call: Invocation): Outcome {
  const { program, args: given } = call.command;
  const { state, walk } = call;
  const options = new Options(
    program === "git" ? given : [program.slice(4), ...given],
    GIT_VALUE_OPTIONS,
    {
      inOrder: true,
    },
  );
  const [subcommand = "", ...args] = options.operands;
  const { disk } = walk.scene;
  const dirs = options
    .values("-C")
    .reduce((from, target) => dirsAfter(target, from, disk), state.dirs);
  const named = [
    ...options.values("--git-dir --work-tree"),
    ...["GIT_DIR", "GIT_WORK_TREE"].flatMap((name) => state.vars.get(name)?.text ?? []),
  ];
  const places = call.resolved(
    union(dirs, ...named.map((target) => dirsAfter(target, dirs, disk))),
  );
  const git: GitCall = {
    subcommand,
    args,
    settings: options.values("-c --config-env"),
    dirs: places,
    restoresAll: false,
  };
  const [place = UNKNOWN] = places;
  const top = isKnown(place) ? repoOf(place, disk).root : UNKNOWN;
  const restored = restoredPaths(git, top).map((name): FileUse => ({ access: "list", name }));
  git.restoresAll =
    isKnown(top) &&
    touchesOf(restored, dirs, disk, new Set()).some(
      ({ real }) => real.replace(EVERYTHING, "") === top,
    );
  call.command.git = git;
  call.touch(gitFileUses(git, top), dirs);
  call.act.readOnly &&= gitOnlyReads(git) && git.settings.length === 0;
  if (subcommand !== "" && !isGitSubcommand(subcommand))
    call.unclear("it is a git alias or add-on that chi does not know");
  const fromEnv = state.exported
    .filter((name) => GIT_COMMANDS.test(name))
    .flatMap((name) => state.vars.get(name) ?? []);
  const inner = { ...inherited(state), dirs, exported: [] };
  for (const code of [...fromEnv, ...commandsRunByGit(git).map((text) => ({ text, from: [] }))])
    call.run(code, inner);
  const listsAll = subcommand === "ls-files" && args.every((arg) => arg === "-z");
  const text = printed("git", given, undefined, state.dirs, walk.scene);
  return unchanged(state, { text, from: [], paths: listsAll ? ["./*"] : undefined });
}
