// The record of a bundle command that is changing files. A journal that is still there when the
// lock is free was left by a command that was cut short.
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import * as z from "zod";
import { openJournal, readJournal } from "../store/bundle-journal.ts";
import { syncPath } from "../store/durable.ts";

const FileStep = z.object({
  path: z.string(),
  /** Names its staged file and its backup. */
  id: z.uuid(),
  /** How what was there becomes the backup. Absent when nothing was. */
  old: z.enum(["copied", "moved"]).optional(),
  /** Of the new content. Absent for a removal. */
  checksum: z.string().optional(),
});
export type FileStep = z.infer<typeof FileStep>;

/** `folders` are those to be made, outermost first. */
const FileChanges = z.object({ steps: z.array(FileStep), folders: z.array(z.string()) });
export type FileChanges = z.infer<typeof FileChanges>;

const JournalEntry = FileChanges.extend({
  bundle: z.string(),
  scope: z.enum(["project", "system"]),
  /** The folder of its memories. */
  memories: z.string(),
  /** The bundle's rule files as they were, in base64 by name. They hold until the command commits. */
  rules: z.record(z.string(), z.string()),
});
export type JournalEntry = z.infer<typeof JournalEntry>;

function mapPaths(entry: JournalEntry, change: (path: string) => string): JournalEntry {
  const steps = entry.steps.map((step) => ({ ...step, path: change(step.path) }));
  return { ...entry, steps, folders: entry.folders.map(change), memories: change(entry.memories) };
}

export class Journal {
  readonly #staged: string;
  readonly #uncommitted: string;
  readonly #committed: string;

  constructor(private readonly bundles: string) {
    this.#staged = join(bundles, ".journal.tmp");
    this.#uncommitted = openJournal(bundles);
    this.#committed = join(bundles, ".journal.done");
  }

  exists(): boolean {
    return [this.#staged, this.#uncommitted, this.#committed].some((file) => existsSync(file));
  }

  /** Paths are stored as relative, so a copy of the config folder recovers itself alone. */
  begin(entry: JournalEntry): void {
    const stored = mapPaths(entry, (path) => relative(this.bundles, path));
    writeFileSync(this.#staged, JSON.stringify(stored), { mode: 0o600 });
    syncPath(this.#staged);
    renameSync(this.#staged, this.#uncommitted);
    syncPath(this.bundles);
  }

  commit(): void {
    renameSync(this.#uncommitted, this.#committed);
    syncPath(this.bundles);
  }

  end(): void {
    for (const file of [this.#staged, this.#uncommitted, this.#committed])
      if (existsSync(file)) rmSync(file);
  }

  /** The command whose changes do not count yet. */
  readUncommitted(): JournalEntry | undefined {
    return this.#read(this.#uncommitted);
  }

  /** The command that has only its cleaning up left. */
  readCommitted(): JournalEntry | undefined {
    return this.#read(this.#committed);
  }

  #read(file: string): JournalEntry | undefined {
    return readJournal(file, (json) =>
      mapPaths(JournalEntry.parse(json), (path) => join(this.bundles, path)),
    );
  }
}
