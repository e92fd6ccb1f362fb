import { lstatSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import type { Paths } from "../config/paths.ts";
import { bundlesFolder, bytesOf, textOf } from "../memory/folders.ts";
import { indexLines, withLine, withoutLines } from "../memory/index-text.ts";
import { INDEX } from "../memory/names.ts";
import { ScopeFolder } from "../memory/scope-folder.ts";
import { makeTrashFolder } from "../memory/trash.ts";
import { replaceFile } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import { asideOf, sweep, takeBack } from "./file-plan.ts";
import { type Entry, Journal } from "./journal.ts";

/** Puts the bundle's lines back as they were, in an index that has had other changes since. */
function revertLines(folder: ScopeFolder, bundle: string, before: string): void {
  folder.editIndex((now) => {
    const [was, is] = [indexLines(before), indexLines(now)];
    const isOurs = (name: string): boolean =>
      [was, is].some((lines) => lines.get(name)?.bundle === bundle);
    const oldLines = before.split("\n").filter((line) => [...indexLines(line).keys()].some(isOurs));
    let index = `${[withoutLines(now, isOurs).trimEnd(), ...oldLines].join("\n")}\n`;
    // A memory that the command added, and that was edited since, stays as the user's.
    for (const { name, description } of is.values()) {
      const bytes = isOurs(name) && !was.has(name) ? bytesOf(folder.file(name))?.length : undefined;
      if (bytes !== undefined)
        index = withLine(index, { name, scope: folder.scope, bytes, description });
    }
    return index;
  });
}

function rollBack(paths: Paths, entry: Entry, folder: ScopeFolder): string[] {
  const notes = [
    `A bundle command on ${entry.bundle} was cut short, and has been taken back. Run it again.`,
  ];
  let trash: string | undefined;
  for (const step of takeBack(entry)) {
    const aside = asideOf(step);
    if (step.path === folder.file(INDEX)) revertLines(folder, entry.bundle, textOf(aside) ?? "");
    else if (step.old) {
      trash ??= makeTrashFolder(paths, entry.bundle);
      const kept = join(trash, `${step.id.slice(0, 8)}-${basename(step.path)}`);
      // A project's memories may be on another disk than the trash; a bundle's own folder is not.
      if (lstatSync(aside).isFile()) replaceFile(kept, bytesOf(aside) ?? "");
      else renameSync(aside, kept);
      notes.push(`${step.path} has changed since, and stays. What it held before is in ${kept}.`);
    } else notes.push(`${step.path} has changed since, and stays.`);
  }
  sweep(entry);
  return notes;
}

/** Runs `work` as the only bundle command, after clearing up one that was cut short. It gets what to say of that. */
export function exclusively<T>(
  paths: Paths,
  work: (notes: string[]) => T | Promise<T>,
): Promise<T> {
  return withLock(join(bundlesFolder(paths), ".lock"), async () => {
    const journal = new Journal(bundlesFolder(paths));
    const [open, committed] = [journal.open(), journal.committed()];
    if (committed) sweep(committed);
    const folder = open && new ScopeFolder(open.scope, open.memories);
    const notes = open && folder ? await folder.locked(() => rollBack(paths, open, folder)) : [];
    journal.end();
    return work(notes);
  });
}

/** Waits for a command that is changing files, or takes back one that was cut short. With neither, it creates nothing. */
export async function recover(paths: Paths): Promise<string[]> {
  return new Journal(bundlesFolder(paths)).exists ? exclusively(paths, (notes) => notes) : [];
}
