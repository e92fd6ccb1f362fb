import type { Stats } from "node:fs";
import { lstatSync } from "node:fs";
import { errnoOf } from "../../base/errors.ts";

/** The state of a repository's files at one moment. Small, and stored in the session's log as it is. */
export interface Snapshot {
  /** The top of the work tree. */
  root: string;
  /** The session's folder, which a restore never removes. */
  dir: string;
  /** The private repository that holds `tree`. */
  store: string;
  /** The user's object folder, from which unchanged files are borrowed. */
  objects: string;
  tree: string;
  /** The blob that lists what existed but was not recorded: ignored and skipped paths. */
  unseen: string;
  /** The first few paths that were skipped, each with why. */
  skipped: Skipped[];
}

export interface Skipped {
  path: string;
  reason: "too_large" | "too_many_files" | "unreadable" | "nested_repository";
}

/**
 * A path inside the work tree, one character per byte (latin1), because file names need not be UTF-8.
 * Output of git is read the same way.
 */
export type RawPath = string;

export const shown = (path: RawPath): string => Buffer.from(path, "latin1").toString();
export const raw = (path: string): RawPath => Buffer.from(path).toString("latin1");
export const onDisk = (root: string, path: RawPath): Buffer =>
  Buffer.from(`${raw(root)}/${path}`, "latin1");

/** The folders above a path, outermost first. */
export function parentsOf(path: RawPath): RawPath[] {
  return [...path.matchAll(/\/(?!$)/g)].map((slash) => path.slice(0, slash.index));
}

/** Looks at paths as git does: nothing exists below a link or a file. Remembers folders, so use it for one pass. */
export function statsUnder(root: string): (path: RawPath) => Stats | undefined {
  const folders = new Map<RawPath, boolean>();
  const stat = (path: RawPath): Stats | undefined => {
    const parent = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
    if (parent && !folders.has(parent)) folders.set(parent, stat(parent)?.isDirectory() ?? false);
    if (parent && !folders.get(parent)) return undefined;
    try {
      return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
    } catch (error) {
      // git does not see into a folder that it may not search, either.
      if (errnoOf(error) === "EACCES") return undefined;
      throw error;
    }
  };
  return stat;
}
