import { basename, dirname } from "node:path";
import { isWithin } from "../../workspace/folder.ts";
import { type Action, type FileAccess, TRAILING_WILDCARD, UNKNOWN } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import type { ChiFileKind } from "../chi-files.ts";
import { isBelow } from "../disk.ts";
import { changesCheckout } from "../shell/git.ts";

export const GIT_HOOKS = /\/\.git\/(modules\/.+\/)?hooks(\/|$)/i;

/** Whether a pattern matches a path, as it is spelt or with its links resolved. */
export function matchesPath({ path, real }: FileAccess, pattern: RegExp): boolean {
  return pattern.test(path) || pattern.test(real);
}

export function mayWrite({ operation }: FileAccess): boolean {
  return operation === "write" || operation === "use";
}

/** Whether an access reaches any of these kinds of chi's own files. */
export function reachesChiFiles(
  access: FileAccess,
  context: CallContext,
  files: readonly ChiFileKind[],
): boolean {
  return context.chi.getReachedFiles(access).some((file) => files.includes(file));
}

/** Whether an access leaves the repository. A memory's file is neither inside nor outside one. */
export function isOutsideRepository(access: FileAccess, context: CallContext): boolean {
  if (!context.isOutside(access.real)) return false;
  return !reachesChiFiles({ ...access, path: access.real }, context, ["memory", "prompt-memory"]);
}

export function accessesOutside(action: Action, context: CallContext): boolean {
  return action.accesses.some((access) => isOutsideRepository(access, context));
}

export function writesOutside(action: Action, context: CallContext): boolean {
  return action.accesses.some(
    (access) => access.operation === "write" && isOutsideRepository(access, context),
  );
}

/** Whether git would change a checkout that is not the session's. */
export function changesGitOutside({ command }: Action, context: CallContext): boolean {
  const git = command?.git;
  if (!git || !changesCheckout(git)) return false;

  return git.dirs.some((dir) => context.isOutside(dir));
}

export function accessesChiFiles(action: Action, context: CallContext): boolean {
  return action.accesses.some(
    (access) => context.chi.getReachedFiles(access).length > 0 || matchesPath(access, GIT_HOOKS),
  );
}

/**
 * Returns the most that each removal of many files could take: `dir/*` is all of `dir`, and an
 * unknown part may be empty.
 */
function getRemovedTrees({ accesses }: Action): string[] {
  const removals = accesses.filter(
    ({ removes, depth, real }) => removes && (depth || TRAILING_WILDCARD.test(real)),
  );

  return removals.map(({ real }) => {
    const [knownStart = ""] = real.split(UNKNOWN, 1);
    return knownStart.replace(TRAILING_WILDCARD, "").replace(/\/\.?$/, "");
  });
}

export function removesOutsideTemp(action: Action, context: CallContext): boolean {
  return getRemovedTrees(action).some((tree) => !context.isInTemp(tree));
}

/** Whether it deletes the repository, its `.git`, or a tree that is not known to be in it. */
export function removesWidely(action: Action, context: CallContext): boolean {
  return getRemovedTrees(action).some((tree) => {
    if (context.isInTemp(tree)) return false;

    // A session in the home folder, or above it, does not own the top folders there.
    const { root } = context.repo;
    if (isWithin(context.home, root)) return !isBelow(dirname(tree), context.home);

    if (!isBelow(tree, root)) return true;
    return isWithin(tree, `${root}/.git`) && !tree.endsWith(".lock");
  });
}

export function writesPromptMemory(action: Action, context: CallContext): boolean {
  return action.accesses.some(
    (access) => mayWrite(access) && reachesChiFiles(access, context, ["prompt-memory"]),
  );
}

/**
 * Whether it changes what a memory tells one model. `NAME.KEY.md` is such an overlay only when
 * `NAME.md` is there.
 */
export function writesOverlay(action: Action, context: CallContext): boolean {
  const { call, disk } = context;
  if (call.tool === "memory_write" && call.arguments.current_model_only === true) return true;

  return action.accesses.some((access) => {
    const name = /^(.+)\.[a-z\d-]+\.md$/.exec(basename(access.real))?.[1];
    if (!name || !mayWrite(access) || !reachesChiFiles(access, context, ["memory"])) return false;

    return disk.kind(`${dirname(access.real)}/${name}.md`) === "file";
  });
}

export function removesMemory(_action: Action, { call }: CallContext): boolean {
  return call.tool === "memory_write" && call.arguments.remove === true;
}
