import { randomUUID } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { sha256Hex } from "../base/hash.ts";
import { Refusal } from "../contract/refusal.ts";
import { namesIn } from "../memory/files.ts";
import { syncPath } from "../store/durable.ts";

import type { FileChanges, FileStep } from "./journal.ts";

/** Keeps a plan's changes where they outlive this process. */
export interface PlanRecorder {
  /** Called before the first change. */
  begin(changes: FileChanges): void;
  /** Called after the last change. From then on, the changes must not be undone. */
  commit(): void;
  /** Called when nothing is left to undo or to clean up. */
  end(): void;
}

interface NewFile {
  content: Buffer | string;
  mode: number;
}

/** Writes and removals that happen together or not at all, in the order given. */
export class FilePlan {
  /** By path. Undefined stands for a removal. */
  readonly #files = new Map<string, NewFile | undefined>();

  write(path: string, content: Buffer | string, mode = 0o600): void {
    this.#files.set(path, { content, mode });
  }

  /** Removes a file, a link or a whole folder. */
  remove(path: string): void {
    this.#files.set(path, undefined);
  }

  /** Stages every file first, so a full disk stops the plan before any file has been replaced. */
  apply(recorder?: PlanRecorder): void {
    let changes: FileChanges = { steps: [], folders: [] };
    try {
      changes = this.#listChanges();
      recorder?.begin(changes);
      this.#stage(changes);
      moveIntoPlace(changes);
    } catch (error) {
      undoChanges(changes);
      cleanUp(changes);
      recorder?.end();
      throw new Refusal(
        "conflict",
        `Nothing was changed, because a file could not be written: ${messageOf(error)}`,
      );
    }

    recorder?.commit();
    cleanUp(changes);
    recorder?.end();
  }

  #listChanges(): FileChanges {
    const steps: FileStep[] = [];
    const folders = new Set<string>();

    for (const [path, file] of this.#files) {
      steps.push(createStep(path, file));
      if (!file) continue;
      for (const folder of listMissingFolders(dirname(path))) folders.add(folder);
    }
    return { steps, folders: [...folders] };
  }

  #stage(changes: FileChanges): void {
    for (const folder of changes.folders) mkdirSync(folder, { mode: 0o700, recursive: true });

    for (const step of changes.steps) {
      const file = this.#files.get(step.path);
      if (!file) continue;

      // The staged file comes first: a backup with none beside it is then known to be whole.
      writeFileSync(getStagedPath(step), file.content, { mode: file.mode });
      syncPath(getStagedPath(step));
      if (step.old !== "copied") continue;

      copyFileSync(step.path, getBackupPath(step));
      syncPath(getBackupPath(step));
    }
    syncFolders(changes);
  }
}

/**
 * Undoes as much of a plan as was done, and may be repeated. A file that something else has changed
 * since is left as it is. Those steps are returned, with their backups still in place.
 */
export function undoChanges(changes: FileChanges): FileStep[] {
  const changedSince: FileStep[] = [];

  for (const step of changes.steps.toReversed()) {
    if (!wasApplied(step)) continue;

    if (!isAsApplied(step)) changedSince.push(step);
    else if (step.old) renameSync(getBackupPath(step), step.path);
    else rmSync(step.path);
  }

  syncFolders(changes);
  return changedSince;
}

/** Removes a plan's staged files, its backups, and the folders that it made for nothing. */
export function cleanUp({ steps, folders }: FileChanges): void {
  for (const path of steps.flatMap((step) => [getBackupPath(step), getStagedPath(step)])) {
    if (findEntry(path)) rmSync(path, { recursive: true });
  }

  for (const folder of folders.toReversed()) {
    if (findEntry(folder)?.isDirectory() && namesIn(folder).length === 0) rmdirSync(folder);
  }
}

/** Where a step keeps what it replaces. Beside the file, a rename needs no room and no other disk. */
export function getBackupPath({ path, id }: FileStep): string {
  return join(dirname(path), `.${id}.old.tmp`);
}

/** Where a step's new content waits. */
function getStagedPath({ path, id }: FileStep): string {
  return join(dirname(path), `.${id}.new.tmp`);
}

function createStep(path: string, file: NewFile | undefined): FileStep {
  const existing = findEntry(path);
  if (file && existing?.isDirectory()) throw new Error(`${path} is a folder`);

  const step = { path, id: randomUUID(), checksum: file && sha256Hex(file.content) };
  if (!existing) return step;

  // A file is replaced by one rename, so a session finds the old or the new, never neither.
  return { ...step, old: file && existing.isFile() ? "copied" : "moved" };
}

function moveIntoPlace(changes: FileChanges): void {
  for (const step of changes.steps) {
    if (step.old === "moved") renameSync(step.path, getBackupPath(step));
    if (step.checksum) renameSync(getStagedPath(step), step.path);
  }
  syncFolders(changes);
}

/** Whether the step has changed its path, and has not been undone. */
function wasApplied(step: FileStep): boolean {
  const isStaged = findEntry(getStagedPath(step)) !== undefined;
  const hasBackup = findEntry(getBackupPath(step)) !== undefined;

  if (step.old === "moved") return hasBackup;
  if (step.old === "copied") return hasBackup && !isStaged;
  return step.checksum !== undefined && findEntry(step.path) !== undefined && !isStaged;
}

/** Whether the path still holds what the step left there. */
function isAsApplied(step: FileStep): boolean {
  const entry = findEntry(step.path);
  if (!entry) return step.old === "moved";

  return entry.isFile() && sha256Hex(readFileSync(step.path)) === step.checksum;
}

/** Outermost first. */
function listMissingFolders(folder: string): string[] {
  return findEntry(folder) ? [] : [...listMissingFolders(dirname(folder)), folder];
}

function syncFolders({ steps, folders }: FileChanges): void {
  const paths = [...steps.map((step) => step.path), ...folders];
  for (const parent of new Set(paths.map((path) => dirname(path)))) {
    if (existsSync(parent)) syncPath(parent);
  }
}

/** Does not follow a link. Undefined when nothing is there, also when the parent is no folder. */
function findEntry(path: string): Stats | undefined {
  if (!existsSync(`${dirname(path)}/`)) return undefined;
  return lstatSync(path, { throwIfNoEntry: false });
}
