import { type GitCall, isKnown } from "../action.ts";
import { Options, splitWords } from "./options.ts";

/** The options before git's subcommand that take a value. */
export const GIT_VALUE_OPTIONS =
  "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix";
const CONFIG_VALUE_OPTIONS = "-f --file --type --default";

const READS = new Set(
  splitWords(`annotate blame cat-file check-attr check-ignore check-ref-format cherry count-objects
    describe diff diff-files diff-index diff-tree for-each-ref fsck grep help log ls-files ls-remote
    ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-branch show-ref
    status var verify-commit verify-tag version whatchanged`),
);

const CHANGES_CHECKOUT = new Set(
  splitWords(`add am apply checkout cherry-pick clean commit merge mv pull push rebase reset restore
    revert rm stash switch`),
);

const OTHERS = new Set(
  splitWords(`archive bisect branch bundle checkout-index clone commit-graph commit-tree config
    difftool fast-export fast-import fetch filter-branch filter-repo format-patch gc hash-object
    init interpret-trailers lfs maintenance merge-file merge-tree mergetool mktree notes pack-refs
    patch-id prune read-tree reflog remote repack replace request-pull rerere send-pack
    sparse-checkout stage stripspace submodule subtree symbolic-ref tag update-index update-ref
    worktree write-tree`),
);

/** Settings that can make git run a command, or that lift a safety check. */
const COMMAND_SETTINGS = [
  /^(alias|include(if)?|credential|filter|url|hook|pager)\./i,
  /^core\.(hookspath|fsmonitor|sshcommand|gitproxy|askpass|editor|pager)/i,
  /^(clean\.requireforce|sequence\.editor|diff\.external|gpg\..*program)/i,
  /^.*\.(cmd|command|driver|textconv|uploadpack|receivepack)(=|$)/i,
];

/** Settings that only turn an editor, a pager or hooks off. */
const HARMLESS_SETTING = new RegExp(
  "^(core\\.(editor|pager|hookspath)|sequence\\.editor|pager\\.\\w+)" +
    "=(true|false|cat|less|:|/dev/null|)$",
  "i",
);

/** Whether git has this subcommand. Any other is an alias or an add-on, and could do anything. */
export function isGitSubcommand(name: string): boolean {
  return READS.has(name) || CHANGES_CHECKOUT.has(name) || OTHERS.has(name);
}

/** Returns the `key=value` that a `git config` call would store, if it stores any. */
function findConfigWrite(args: string[]): string | undefined {
  const options = new Options(args, CONFIG_VALUE_OPTIONS);
  const [first = "", ...rest] = options.operands;
  if (options.has("--get --get-all --get-regexp --list -l")) return undefined;
  if (first === "get" || first === "list") return undefined;

  const [key = "", value] = first === "set" ? rest : options.operands;
  const needsNoValue = options.has("--unset --unset-all --remove-section --edit -e");
  if (value === undefined && !needsNoValue) return undefined;

  return `${key}=${value ?? ""}`;
}

/** Whether a git call changes nothing. */
export function isReadOnlyGit({ subcommand, args }: GitCall): boolean {
  const options = new Options(args);
  const [first] = options.operands;

  switch (subcommand) {
    case "":
      return true;
    case "config":
      return findConfigWrite(args) === undefined;
    case "branch":
    case "tag":
      return (
        first === undefined || options.has("-l --list --contains --merged --no-merged --points-at")
      );
    case "remote":
    case "reflog":
      return first === undefined || first === "show" || first === "get-url";
    case "stash":
    case "worktree":
    case "submodule":
      return first === "list" || first === "show" || first === "status";
    default:
      return READS.has(subcommand) && !options.has("--output --ext-diff");
  }
}

/** Whether a git call changes the work tree, the index or the branch that it runs in. */
export function changesCheckout(git: GitCall): boolean {
  return CHANGES_CHECKOUT.has(git.subcommand) && !isReadOnlyGit(git);
}

/** Whether a git call changes what all of a repository's worktrees share. */
export function changesSharedState(git: GitCall): boolean {
  if (isReadOnlyGit(git)) return false;

  const options = new Options(git.args);
  switch (git.subcommand) {
    case "branch":
      return options.has("-d -D -f -M -C --delete --force");
    case "stash":
      return ["drop", "clear", "pop"].includes(options.operands[0] ?? "");
    case "config":
      return !options.has("--worktree");
    default:
      return ["update-ref", "worktree", "tag", "remote"].includes(git.subcommand);
  }
}

/** Whether a git call sets, for itself or for good, a key that can make git run a command. */
export function setsCommandKey(git: GitCall): boolean {
  return [...git.settings, ...getStoredSettings(git)].some((setting) => {
    if (!isKnown(setting.charAt(0))) return true;
    return COMMAND_SETTINGS.some((key) => key.test(setting)) && !HARMLESS_SETTING.test(setting);
  });
}

function getStoredSettings({ subcommand, args }: GitCall): string[] {
  if (subcommand === "clone") return new Options(args, "-c --config").values("-c --config");

  const setting = subcommand === "config" ? findConfigWrite(args) : undefined;
  return setting === undefined ? [] : [setting];
}

/** Whether the arguments of `git reset` have `--hard`, or an unknown word that may be it. */
export function resetsHard(options: Options): boolean {
  if (options.has("--hard")) return true;
  if (options.ended || options.has("--soft --mixed --keep")) return false;

  return !isKnown(options.operands[0]?.charAt(0) ?? "");
}

/** Whether the arguments of `git branch` delete a branch even if it is not merged. */
export function forcesBranchDelete(options: Options): boolean {
  return options.has("-D") || (options.has("-d --delete") && options.has("-f --force"));
}

/** Whether a git call overwrites uncommitted changes in any file. */
export function discardsChanges({ subcommand, args }: GitCall): boolean {
  const options = new Options(args);

  switch (subcommand) {
    case "restore":
      return !options.has("-S --staged") || options.has("-W --worktree");
    case "switch":
      return options.has("-f --force --discard-changes");
    case "checkout":
      return options.ended || options.has("-f --force") || options.operands.includes(".");
    default:
      return false;
  }
}

/** Turns pathspecs into paths. `:/NAME` starts at `top`, and exclusions alone stand for `.`. */
export function resolvePathspecs(specs: readonly string[], top: string): string[] {
  if (specs.length === 0) return [];

  const included = specs.filter((spec) => !/^:(\/?[!^]|\([^)]*exclude)/.test(spec));
  if (included.length === 0) return ["."];

  return included.map((spec) =>
    spec.replace(/^:(\/|\([^)]*top[^)]*\))/, () => `${top}/`).replace(/^:\([^)]*\)/, ""),
  );
}

/** Returns the paths that `git checkout` or `git restore` would overwrite. One may be a commit. */
export function getRestoredPaths(git: GitCall, top: string): string[] {
  const restores =
    git.subcommand === "checkout" || (git.subcommand === "restore" && discardsChanges(git));
  if (!restores) return [];

  // Taking one side settles a conflict, and --patch asks for itself.
  const options = new Options(git.args, "-s --source -b -B");
  if (options.has("--ours --theirs -p --patch")) return [];

  return resolvePathspecs(options.operands, top);
}

/** Whether the options ask for a dry run, and no later one takes that back. */
export function isDryRun({ given }: Options): boolean {
  const last = given.findLast(({ name }) => /^(-n|--(no-)?dr.*)$/.test(name));
  return last !== undefined && !last.name.startsWith("--no-");
}

/** Whether a git call drops what git keeps of work that no branch holds. */
export function dropsUnreferenced({ subcommand, args }: GitCall): boolean {
  const options = new Options(args);
  if (isDryRun(options)) return false;

  if (subcommand === "stash") return options.operands[0] === "clear";
  if (subcommand === "reflog") return options.operands[0] === "expire";
  if (subcommand === "gc") return options.values("--prune").some((age) => /^(now|all)$/.test(age));
  return subcommand === "prune";
}

/** Returns the shell text that a git call is told to run. */
export function getCommandsRunByGit({ subcommand, args }: GitCall): string[] {
  const verb = { submodule: "foreach", bisect: "run" }[subcommand];
  if (verb && args.includes(verb)) {
    const { operands } = new Options(args.slice(args.indexOf(verb) + 1), "", { inOrder: true });
    return [operands.join(" ")];
  }

  const short = subcommand === "rebase" || subcommand === "difftool" ? "-x " : "";
  const names = `${short}--exec --extcmd --upload-pack --receive-pack --open-files-in-pager`;
  return new Options(args, names).values(names);
}
