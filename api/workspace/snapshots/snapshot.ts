// The data of snapshots. All of it is plain JSON, and is stored in the object store by its hash.

import { listParents, type RawPath } from "./raw-path.ts";

export const MODES = {
  file: "100644",
  executable: "100755",
  link: "120000",
  submodule: "160000",
} as const;

/** One version of a file or a link. */
export interface Entry {
  mode: string;
  /** The git id of its exact bytes. Under the conversion `filter`, of the filter's output. */
  id: string;
  /** Kept for files that chi read itself, so that a private file comes back private. */
  permissions?: number;
  /** The blob that the user's git has for it, where git changes its bytes on the way in. */
  gitId?: string;
  /** Set when the bytes were not copied, and have to be made from `gitId`. */
  conversion?: "crlf" | "filter";
}

/** A side is undefined where there is no such file. */
export interface Change {
  path: RawPath;
  before?: Entry;
  after?: Entry;
}

export type SkipReason =
  | "too_large"
  | "too_many_files"
  | "unreadable"
  | "nested_repository"
  | "filtered"
  | "outside_folder"
  | "not_a_repository"
  | "unrecorded_turn"
  | "secret"
  | "content_gone";

export interface Skipped {
  /** As text. */
  path: string;
  reason: SkipReason;
}

export interface SnapshotFile {
  path: RawPath;
  /** What the snapshot's `tree` has at this path. */
  base?: Entry;
  /** What the disk had. */
  entry?: Entry;
  /** There was a file, but it was not recorded. */
  isSkipped?: boolean;
}

/** A work tree at one moment: a git tree, and the files that were not as that tree has them. */
export interface Snapshot {
  /** Undefined outside a repository, where only `files` is known. */
  tree?: string;
  files: SnapshotFile[];
  /** What was there and was not looked at, such as ignored files. A folder ends in a slash. */
  unseen: RawPath[];
  skipped: Skipped[];
  /** The object folders from which the contents of `tree` are borrowed. */
  borrowed: string[];
  /** The folders of the submodules whose files are part of `tree`. Each ends in a slash. */
  submodules?: RawPath[];
}

/** What a turn changed. The store has a copy of both sides of each change. */
export interface ChangeList {
  changes: Change[];
  /** Files that someone else changed while the turn ran. */
  others: RawPath[];
  skipped: Skipped[];
}

export const NO_CHANGES: ChangeList = { changes: [], others: [], skipped: [] };

export function isSameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Reads a mode and an id as git prints them, where a mode of zeros means that there is no file. */
export function parseEntry(mode = "", id = ""): Entry | undefined {
  return Number(mode) === 0 ? undefined : { mode, id };
}

export function listSides(changes: readonly Change[]): Entry[] {
  return changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
}

export function sortByPath<T extends { path: RawPath }>(items: Iterable<T>): T[] {
  return [...items].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Returns a test for whether a path is in the list, or in one of its folders. */
export function matchPaths(list: readonly RawPath[]): (path: RawPath) => boolean {
  const paths = new Set(list);
  return (path) => paths.has(path) || listParents(path).some((folder) => paths.has(`${folder}/`));
}

/** Returns a test for whether a file could have been at a path without the snapshot showing it. */
export function matchUnseen(snapshot: Snapshot): (path: RawPath) => boolean {
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  const isListed = matchPaths(snapshot.unseen);

  return (path) => {
    const file = files.get(path);
    if (file) return file.isSkipped === true;
    return snapshot.tree === undefined || isListed(path);
  };
}

const MAX_SKIPPED = 40;

/** Joins lists of skipped paths, with each path once, and keeps the first few. */
export function mergeSkipped(...lists: Array<readonly Skipped[]>): Skipped[] {
  const byPath = new Map(lists.flat().map((skipped) => [skipped.path, skipped]));
  return [...byPath.values()].slice(0, MAX_SKIPPED);
}
