// Undoes a bundle command that was killed, from its journal.
import { lstatSync, readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import type { Paths } from "../config/paths.ts";
import { readBytes, readText } from "../memory/files.ts";
import { getBundlesFolder } from "../memory/folders.ts";
import {
  parseIndex,
  parseIndexLine,
  removeIndexLines,
  setIndexLine,
} from "../memory/index-text.ts";
import { INDEX } from "../memory/names.ts";
import { ScopeFolder } from "../memory/scope-folder.ts";
import { createTrashFolder } from "../memory/trash.ts";
import { replaceFile } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import { cleanUp, getBackupPath, undoChanges } from "./file-plan.ts";
import { type FileStep, Journal, type JournalEntry } from "./journal.ts";

/**
 * Waits for a command that is changing files, or undoes one that was cut short. Returns what to tell
 * the user. With no such command, it creates nothing.
 */
export async function recover(paths: Paths): Promise<string[]> {
  if (!new Journal(getBundlesFolder(paths)).exists()) return [];
  return withBundleLock(paths, (notices) => notices);
}

/** Runs `work` as the only bundle command, after undoing one that was cut short. */
export function withBundleLock<T>(
  paths: Paths,
  work: (recoveryNotices: string[]) => T | Promise<T>,
): Promise<T> {
  return withLock(join(getBundlesFolder(paths), ".lock"), async () => {
    const journal = new Journal(getBundlesFolder(paths));
    const uncommitted = journal.readUncommitted();
    const committed = journal.readCommitted();

    if (committed) cleanUp(committed);
    const notices = uncommitted ? await rollBack(paths, uncommitted) : [];
    journal.end();

    return work(notices);
  });
}

function rollBack(paths: Paths, entry: JournalEntry): Promise<string[]> {
  const { bundle } = entry;
  const folder = new ScopeFolder(paths, entry.scope, entry.memories);

  return folder.withLock(async () => {
    const notices = [
      `A bundle command on ${bundle} was cut short, and has been taken back. Run it again.`,
    ];
    let trash: string | undefined;

    for (const step of undoChanges(entry)) {
      const stays = `${step.path} has changed since, and stays.`;

      if (step.path === folder.getFile(INDEX)) {
        const before = readText(getBackupPath(step)) ?? "";
        const revert = (now: string): string => revertIndexLines(folder, bundle, before, now);
        const { notice } = await folder.editIndex(revert);
        if (notice) notices.push(notice);
      } else if (step.old) {
        trash ??= createTrashFolder(paths, bundle);
        notices.push(`${stays} What it held before is in ${moveBackupToTrash(step, trash)}.`);
      } else {
        notices.push(stays);
      }
    }

    cleanUp(entry);
    return notices;
  });
}

/** Returns its path in the trash. */
function moveBackupToTrash(step: FileStep, trash: string): string {
  const backup = getBackupPath(step);
  const target = join(trash, `${step.id.slice(0, 8)}-${basename(step.path)}`);

  // A project's memories may be on another disk than the trash; a bundle's own folder is not.
  if (lstatSync(backup).isFile()) replaceFile(target, readFileSync(backup));
  else renameSync(backup, target);
  return target;
}

/** Puts the bundle's lines back as they were, in an index that has had other changes since. */
function revertIndexLines(
  folder: ScopeFolder,
  bundle: string,
  before: string,
  now: string,
): string {
  const linesBefore = parseIndex(before);
  const linesNow = parseIndex(now);
  const isBundles = (name: string): boolean =>
    linesBefore.get(name)?.bundle === bundle || linesNow.get(name)?.bundle === bundle;

  const restored = before.split("\n").filter((line) => isBundles(parseIndexLine(line)?.name ?? ""));
  let index = `${[removeIndexLines(now, isBundles).trimEnd(), ...restored].join("\n")}\n`;

  // A memory that the command added, and that was edited since, stays as the user's.
  for (const { name, description } of linesNow.values()) {
    if (!isBundles(name) || linesBefore.has(name)) continue;

    const content = readBytes(folder.getFile(name));
    if (!content) continue;
    index = setIndexLine(index, { name, scope: folder.scope, bytes: content.length, description });
  }
  return index;
}
