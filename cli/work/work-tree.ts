// The files of the work tree here: looked at as git does, and changed all together or not at all.
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  type Stats,
} from "node:fs";
import { Failure } from "../failure.ts";
import { errnoOf, messageOf } from "../local.ts";
import { type RawPath, showPath } from "./local-git.ts";

export interface FileChange {
  path: RawPath;
  status: "added" | "modified" | "deleted";
}

function onDisk(folder: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, "latin1")]);
}

/** The folders above a path, outermost first. */
export function listParents(path: RawPath): RawPath[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

/** One look at a work tree. It follows no link, and goes by exact names on any kind of disk. */
export class WorkTreeView {
  private readonly names = new Map<RawPath, Set<RawPath>>();

  constructor(private readonly root: string) {}

  stat(path: RawPath): Stats | undefined {
    const slash = path.lastIndexOf("/");
    const folder = path.slice(0, Math.max(slash, 0));

    if (!this.list(folder).has(path.slice(slash + 1))) return undefined;
    return lstatSync(onDisk(this.root, path));
  }

  /** Yields all that is under a folder, but for folders. */
  *walk(folder: RawPath): Generator<RawPath> {
    for (const name of this.list(folder)) {
      const path = `${folder}/${name}`;
      if (this.stat(path)?.isDirectory()) yield* this.walk(path);
      else yield path;
    }
  }

  private list(folder: RawPath): Set<RawPath> {
    let names = this.names.get(folder);
    if (names) return names;

    const isFolder = folder === "" || this.stat(folder)?.isDirectory();
    names = new Set(isFolder ? readdirSync(onDisk(this.root, folder), "latin1") : []);
    this.names.set(folder, names);
    return names;
  }
}

/** Thrown when even undoing failed. The staging folder then holds the only copy of some files. */
export class UndoError extends Failure {}

/**
 * Makes the changes by renaming, and undoes them all if one fails. The new files are in
 * `staging/new`, and the old ones go to `staging/old`.
 */
export function swapFiles(root: string, staging: string, changes: FileChange[]): void {
  const undoSteps: Array<() => void> = [];
  const move = (from: Buffer, to: Buffer): void => {
    renameSync(from, to);
    undoSteps.push(() => renameSync(to, from));
  };

  try {
    // All old files go first, since one may be where a new folder is needed.
    for (const { path, status } of changes) {
      if (status === "added") continue;

      makeParents(`${staging}/old`, path, []);
      if (status === "modified")
        keepPermissions(onDisk(root, path), onDisk(`${staging}/new`, path));
      move(onDisk(root, path), onDisk(`${staging}/old`, path));
      if (status === "deleted") removeEmptyParents(root, path, undoSteps);
    }

    for (const { path, status } of changes) {
      if (status === "deleted") continue;

      makeParents(root, path, undoSteps);
      if (lstatSync(onDisk(root, path), { throwIfNoEntry: false })) throw createInTheWayError(path);
      move(onDisk(`${staging}/new`, path), onDisk(root, path));
    }
  } catch (error) {
    undo(undoSteps, staging);
    throw new Failure(`Nothing was changed, because a file could not be: ${messageOf(error)}`);
  }
}

function undo(steps: Array<() => void>, staging: string): void {
  try {
    for (const step of steps.toReversed()) step();
  } catch (error) {
    const advice = `The files that are missing are in ${staging}/old.`;
    throw new UndoError(`A change failed and could not be undone: ${messageOf(error)}. ${advice}`);
  }
}

function makeParents(root: string, path: RawPath, undoSteps: Array<() => void>): void {
  for (const parent of listParents(path)) {
    const folder = onDisk(root, parent);
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (stats?.isDirectory()) continue;
    if (stats) throw createInTheWayError(parent);

    mkdirSync(folder);
    undoSteps.push(() => rmdirSync(folder));
  }
}

/** As git does. The folder that the user is in stays. */
function removeEmptyParents(root: string, path: RawPath, undoSteps: Array<() => void>): void {
  for (const parent of listParents(path).toReversed()) {
    const folder = onDisk(root, parent);
    if (folder.toString() === process.cwd()) return;

    const { mode } = lstatSync(folder);
    try {
      rmdirSync(folder);
    } catch (error) {
      if (["ENOTEMPTY", "EEXIST"].includes(errnoOf(error) ?? "")) return;
      throw error;
    }
    undoSteps.push(() => mkdirSync(folder, { mode }));
  }
}

/** A private file stays private. Only whether it is executable comes from the new one. */
function keepPermissions(oldFile: Buffer, newFile: Buffer): void {
  const [before, after] = [lstatSync(oldFile), lstatSync(newFile)];
  if (!before.isFile() || !after.isFile()) return;

  const readAndWrite = before.mode & 0o666;
  const execute = after.mode & 0o100 ? (readAndWrite & 0o444) >> 2 : 0;
  chmodSync(newFile, readAndWrite | execute);
}

function createInTheWayError(path: RawPath): Error {
  return new Error(`${showPath(path)} is in the way.`);
}
