import { type GitCall, isKnown } from "../act.ts";
import { Options } from "./options.ts";

export const GIT_VALUE_OPTIONS =
  "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix";

const READS = new Set(
  `annotate blame cat-file check-attr check-ignore check-ref-format cherry count-objects describe diff diff-files diff-index
  diff-tree for-each-ref fsck grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse
  shortlog show show-branch show-ref status var verify-commit verify-tag version whatchanged`.split(
    /\s+/,
  ),
);
const CHANGES_CHECKOUT = new Set(
  "add am apply checkout cherry-pick clean commit merge mv pull push rebase reset restore revert rm stash switch".split(
    " ",
  ),
);
const OTHERS = new Set(
  `archive bisect branch bundle checkout-index clone commit-graph commit-tree config difftool fast-export fast-import fetch
  filter-branch filter-repo format-patch gc hash-object init interpret-trailers lfs maintenance merge-file merge-tree
  mergetool mktree notes pack-refs patch-id prune read-tree reflog remote repack replace request-pull rerere send-pack
  sparse-checkout stage stripspace submodule subtree symbolic-ref tag update-index update-ref worktree write-tree`.split(
    /\s+/,
  ),
);
const COMMAND_KEY =
  /^(alias\.|include(if)?\.|credential\.|filter\.|url\.|hook\.|clean\.requireforce|core\.(hookspath|fsmonitor|sshcommand|gitproxy|askpass|editor|pager)|sequence\.editor|pager\.|diff\.external|gpg\..*program|.*\.(cmd|command|driver|textconv|uploadpack|receivepack)(=|$))/i;
const IDLE_COMMAND =
  /^(core\.(editor|pager|hookspath)|sequence\.editor|pager\.\w+)=(true|false|cat|less|:|\/dev\/null|)$/i;
const CONFIG_VALUE_OPTIONS = "-f --file --type --default";

/** Any other name is an alias or an add-on, which could stand for anything. */
export function isGitSubcommand(name: string): boolean {
  return READS.has(name) || CHANGES_CHECKOUT.has(name) || OTHERS.has(name);
}

/** The `key=value` that a `git config` call would store. */
function configWrite(args: string[]): string | undefined {
  const options = new Options(args, CONFIG_VALUE_OPTIONS);
  const [first = "", ...rest] = options.operands;
  if (options.has("--get --get-all --get-regexp --list -l") || first === "get" || first === "list")
    return undefined;
  const [key = "", value] = first === "set" ? rest : options.operands;
  if (value === undefined && !options.has("--unset --unset-all --remove-section --edit -e"))
    return undefined;
  return `${key}=${value ?? ""}`;
}

export function gitOnlyReads({ subcommand, args }: GitCall): boolean {
  const options = new Options(args);
  const [first] = options.operands;
  switch (subcommand) {
    case "":
      return true;
    case "config":
      return configWrite(args) === undefined;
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

export function changesCheckout(git: GitCall): boolean {
  return CHANGES_CHECKOUT.has(git.subcommand) && !gitOnlyReads(git);
}

/** Whether it changes what all of a repository's worktrees share. */
export function changesSharedState(git: GitCall): boolean {
  if (gitOnlyReads(git)) return false;
  const options = new Options(git.args);
  if (git.subcommand === "branch") return options.has("-d -D -f -M -C --delete --force");
  if (git.subcommand === "stash")
    return ["drop", "clear", "pop"].includes(options.operands[0] ?? "");
  if (git.subcommand === "config") return !options.has("--worktree");
  return ["update-ref", "worktree", "tag", "remote"].includes(git.subcommand);
}

export function setsCommandKey({ subcommand, args, settings }: GitCall): boolean {
  const stored = subcommand === "config" ? [configWrite(args) ?? []].flat() : [];
  const cloned =
    subcommand === "clone" ? new Options(args, "-c --config").values("-c --config") : [];
  return [...settings, ...stored, ...cloned].some(
    (setting) =>
      !isKnown(setting.charAt(0)) || (COMMAND_KEY.test(setting) && !IDLE_COMMAND.test(setting)),
  );
}

/** An operand that is not known may be the option itself. */
export function resetsHard(options: Options): boolean {
  if (options.has("--hard")) return true;
  return (
    !options.ended &&
    !options.has("--soft --mixed --keep") &&
    !isKnown(options.operands[0]?.charAt(0) ?? "")
  );
}

export function forcesBranchDelete(options: Options): boolean {
  return options.has("-D") || (options.has("-d --delete") && options.has("-f --force"));
}

export function discardsChanges({ subcommand, args }: GitCall): boolean {
  const options = new Options(args);
  if (subcommand === "restore") return !options.has("-S --staged") || options.has("-W --worktree");
  if (subcommand === "switch") return options.has("-f --force --discard-changes");
  return (
    subcommand === "checkout" &&
    (options.ended || options.has("-f --force") || options.operands.includes("."))
  );
}

/** Pathspecs as paths. `:/NAME` starts at `top`, and exclusions alone stand for everything else. */
export function pathspecs(specs: readonly string[], top: string): string[] {
  const wanted = specs.filter((spec) => !/^:(\/?[!^]|\([^)]*exclude)/.test(spec));
  if (wanted.length === 0) return specs.length > 0 ? ["."] : [];
  return wanted.map((spec) =>
    spec.replace(/^:(\/|\([^)]*top[^)]*\))/, () => `${top}/`).replace(/^:\([^)]*\)/, ""),
  );
}

/** The paths whose files `git checkout` or `git restore` would overwrite, and perhaps a commit's name. */
export function restoredPaths(git: GitCall, top: string): string[] {
  const options = new Options(git.args, "-s --source -b -B");
  const restores =
    git.subcommand === "checkout" || (git.subcommand === "restore" && discardsChanges(git));
  // Taking one side settles a conflict, and --patch asks for itself.
  return restores && !options.has("--ours --theirs -p --patch")
    ? pathspecs(options.operands, top)
    : [];
}

/** A dry run that no later option takes back. */
export function isDryRun({ given }: Options): boolean {
  const last = given.findLast(({ name }) => /^(-n|--(no-)?dr.*)$/.test(name));
  return last !== undefined && !last.name.startsWith("--no-");
}

/** Whether it drops what git keeps of work that no branch holds. */
export function dropsUnreferenced({ subcommand, args }: GitCall): boolean {
  const options = new Options(args);
  if (isDryRun(options)) return false;
  if (subcommand === "stash") return options.operands[0] === "clear";
  if (subcommand === "reflog") return options.operands[0] === "expire";
  return (
    subcommand === "prune" ||
    (subcommand === "gc" && options.values("--prune").some((age) => /^(now|all)$/.test(age)))
  );
}

/** Shell text that git is told to run. */
export function commandsRunByGit({ subcommand, args }: GitCall): string[] {
  const verb = { submodule: "foreach", bisect: "run" }[subcommand];
  if (verb && args.includes(verb)) {
    return [
      new Options(args.slice(args.indexOf(verb) + 1), "", { inOrder: true }).operands.join(" "),
    ];
  }
  const short = subcommand === "rebase" || subcommand === "difftool" ? "-x " : "";
  const running = `${short}--exec --extcmd --upload-pack --receive-pack --open-files-in-pager`;
  return new Options(args, running).values(running);
}
