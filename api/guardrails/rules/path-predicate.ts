import { relative, resolve } from "node:path";
import picomatch from "picomatch";
import { isWithin } from "../../workspace/folder.ts";
import type { FileAccess } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import { type Disk, isBelow } from "../disk.ts";
import { accessesOutside } from "./conditions.ts";
import type { Predicate } from "./rule.ts";

/**
 * Compiles the `path` of a custom rule. A glob starts at the repository, unless it starts with a
 * slash, with `~/` or with a globstar. Throws on a glob that is not valid.
 */
export function createPathPredicate(glob: string): Predicate {
  if (glob === "outside_repo") return accessesOutside;

  const isInHome = glob.startsWith("~/");
  const isAbsolute = glob.startsWith("/");
  const pattern = isInHome ? glob.slice(2) : glob;
  const isMatch = picomatch(includeContents(pattern || "**"), { dot: true, nonegate: true });
  const { base } = picomatch.scan(pattern);

  const matchesAccess = (access: FileAccess, { home, repo, disk }: CallContext): boolean => {
    const root = isInHome ? home : repo.root;
    if (base && removesFolderAbove(access, resolve(root, base), disk)) return true;

    const names = [access.path, access.real];
    if (isAbsolute) names.push(...respellWithBase(access.real, base, disk));
    if (isAbsolute || glob.startsWith("**/")) return names.some((name) => isMatch(name));

    return names.some((name) => isBelow(name, root) && isMatch(relative(root, name)));
  };
  return (action, context) => action.accesses.some((access) => matchesAccess(access, context));
}

/** A name with no wildcard, or with a final slash, may be a folder, and takes in its contents. */
function includeContents(glob: string): string[] {
  const folder = glob.replace(/\/+$/, "");
  if (folder === glob && /[*?]/.test(glob)) return [glob];

  // Brackets are as likely to be part of a name, as in app/(shop)/[id], as of a pattern.
  const escaped = folder.replace(/(?<!\\)[()[\]|]/g, "\\$&");
  return [glob, `${folder}/**`, `${escaped}/**`];
}

/** Deleting or moving a folder above the glob's fixed start takes what the glob names too. */
function removesFolderAbove(access: FileAccess, start: string, disk: Disk): boolean {
  const takesAway = access.removes || access.displaces === "move";
  if (!access.depth || !takesAway) return false;

  const realStart = disk.real(start);
  return isWithin(realStart, access.real) && disk.kind(realStart) !== "missing";
}

/** The fixed start of an absolute glob may itself lead through a link, as /etc does on macOS. */
function respellWithBase(real: string, base: string, disk: Disk): string[] {
  const folder = base.replace(/\/$/, "");
  if (folder === "") return [];

  const realFolder = disk.real(folder);
  return real.startsWith(realFolder) ? [folder + real.slice(realFolder.length)] : [];
}
