// The record of a bundle command that is changing files. One that is still there when its lock is free was cut short.
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import * as z from "zod";
import { syncPath } from "../store/durable.ts";
import { openJournal, readJournal } from "./journal-file.ts";

const Step = z.object({
  path: z.string(),
  /** Names its draft, and what it sets aside. */
  id: z.uuid(),
  /** How what was there is set aside. Absent when nothing was. */
  old: z.enum(["copied", "moved"]).optional(),
  /** Of the new content. Absent for a removal. */
  checksum: z.string().optional(),
});
export type Step = z.infer<typeof Step>;

/** `folders` are those to be made, outermost first. */
const Changes = z.object({ steps: z.array(Step), folders: z.array(z.string()) });
export type Changes = z.infer<typeof Changes>;

const Entry = Changes.extend({
  bundle: z.string(),
  scope: z.enum(["project", "system"]),
  /** The folder of its memories. */
  memories: z.string(),
  /** The bundle's rule files as they were, in base64 by name. They hold until the command commits. */
  rules: z.record(z.string(), z.string()),
});
export type Entry = z.infer<typeof Entry>;

function withPaths(entry: Entry, change: (path: string) => string): Entry {
  const steps = entry.steps.map((step) => ({ ...step, path: change(step.path) }));
  return { ...entry, steps, folders: entry.folders.map(change), memories: change(entry.memories) };
}

export class Journal {
  readonly #draft: string;
  readonly #open: string;
  readonly #committed: string;

  constructor(private readonly bundles: string) {
    this.#draft = join(bundles, ".journal.tmp");
    this.#open = openJournal(bundles);
    this.#committed = join(bundles, ".journal.done");
  }

  get exists(): boolean {
    return [this.#draft, this.#open, this.#committed].some((file) => existsSync(file));
  }

  /** Paths are stored as relative, so that a copy of the config folder recovers itself and not the original. */
  begin(entry: Entry): void {
    writeFileSync(
      this.#draft,
      JSON.stringify(withPaths(entry, (path) => relative(this.bundles, path))),
      {
        mode: 0o600,
      },
    );
    syncPath(this.#draft);
    renameSync(this.#draft, this.#open);
    syncPath(this.bundles);
  }

  commit(): void {
    renameSync(this.#open, this.#committed);
    syncPath(this.bundles);
  }

  end(): void {
    for (const file of [this.#draft, this.#open, this.#committed])
      if (existsSync(file)) rmSync(file);
  }

  /** The command whose changes do not count yet. */
  open(): Entry | undefined {
    return this.#read(this.#open);
  }

  /** The command that has only its sweeping left. */
  committed(): Entry | undefined {
    return this.#read(this.#committed);
  }

  #read(file: string): Entry | undefined {
    return readJournal(file, (json) =>
      withPaths(Entry.parse(json), (path) => join(this.bundles, path)),
    );
  }
}
