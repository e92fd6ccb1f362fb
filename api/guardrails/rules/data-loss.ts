// Ways to lose work other than a recursive delete.

import { isWithin } from "../../workspace/folder.ts";
import { type Action, type FileAccess, isKnown, TRAILING_WILDCARD } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import { isBelow } from "../disk.ts";
import { Options } from "../shell/options.ts";
import { isOutsideRepository } from "./conditions.ts";
import type { Predicate } from "./rule.ts";

/** What git cannot do without, as a path from the top of a work tree. */
const GIT_DATA =
  /^\/\.git(\/(HEAD|index|packed-refs|(objects|refs|reftable|logs|modules|worktrees)(\/.*)?))?$/i;

function takesAway({ removes, displaces }: FileAccess): boolean {
  return removes === true || displaces !== undefined;
}

function isWholeTree(real: string, { repo }: CallContext): boolean {
  return real.replace(TRAILING_WILDCARD, "") === repo.root;
}

/** Exempts git in a temporary folder. A checkout there may be deleted unasked, so also reset. */
export function unlessInTemp(test: Predicate): Predicate {
  return (action, context) =>
    test(action, context) && !action.command?.git?.dirs.every((dir) => context.isInTemp(dir));
}

/** Whether it is `git worktree remove --force`, for a worktree that is not temporary. */
export function removesWorktreeByForce({ command }: Action, context: CallContext): boolean {
  if (command?.git?.subcommand !== "worktree") return false;

  const options = new Options(command.git.args);
  const [verb, path = ""] = options.operands;
  if (verb !== "remove" || !options.has("-f --force")) return false;

  // git also takes the end of a worktree's path for it, so only an absolute one says where it is.
  const isLocated = path.startsWith("/") && isKnown(path);
  return !isLocated || !context.isInTemp(context.disk.real(path));
}

/** Whether it moves the repository away, or removes or overwrites git's own data. */
export function breaksRepository({ command, accesses }: Action, context: CallContext): boolean {
  const { root } = context.repo;
  const writes = accesses.filter(({ operation }) => operation === "write");

  const destructive = command ? writes.filter(takesAway) : writes;
  if (destructive.some(({ real }) => isGitData(real, context))) return true;

  const moved = accesses.filter(({ displaces }) => displaces === "move");
  if (moved.some(({ real }) => isWithin(root, real))) return true;

  // Moving everything into a subfolder only rearranges the repository.
  const leaves = writes.some(({ real }) => real.startsWith("/") && !isWithin(real, root));
  return leaves && moved.some(({ real }) => isWholeTree(real, context));
}

function isGitData(real: string, { repo, disk }: CallContext): boolean {
  if (!isWithin(real, repo.root) || real.endsWith(".lock")) return false;
  return GIT_DATA.test(real.slice(repo.root.length)) && disk.kind(real) !== "missing";
}

/** A pattern or a partly unknown name counts as existing when removed, and as new when written. */
function holdsSomething({ real, displaces, depth }: FileAccess, { disk }: CallContext): boolean {
  if (!isKnown(real) || /[*?]|\{\}/.test(real)) return displaces !== "overwrite";

  const kind = disk.kind(real);
  if (kind === "folder") return depth !== undefined && disk.names(real).length > 0;
  return kind === "file";
}

/** A command that runs in one of the repository's linked worktrees owns the files there. */
function worksInWorktree({ command }: Action, { real }: FileAccess, context: CallContext): boolean {
  const [, ...linked] = context.checkouts;
  return linked.some(
    (top) =>
      command?.dirs.every((dir) => isWithin(dir, top)) &&
      isBelow(real.replace(TRAILING_WILDCARD, ""), top) &&
      real !== `${top}/.git`,
  );
}

/** Whether it deletes, moves or overwrites a file that matters, outside the repository. */
export function losesFileOutside(action: Action, context: CallContext): boolean {
  return action.accesses.some(
    (access) =>
      takesAway(access) &&
      isOutsideRepository(access, context) &&
      !context.isDisposable(access.real) &&
      holdsSomething(access, context) &&
      !worksInWorktree(action, access, context),
  );
}
