import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, Refusal } from "../../contract/refusal.ts";
import { replaceFile, syncPath } from "../../store/durable.ts";
import { bytesOf, namesIn } from "../folders.ts";

/** Writes and removals that happen together or not at all, in the order given. */
export class FilePlan {
  readonly #steps = new Map<string, { content: Buffer | string; mode: number } | undefined>();

  write(path: string, content: Buffer | string, mode = 0o600): void {
    this.#steps.set(path, { content, mode });
  }

  /** A file, a link or a whole folder. */
  remove(path: string): void {
    this.#steps.set(path, undefined);
  }

  /** Everything is written aside first, so a full disk stops the plan before any file has been replaced. */
  apply(): void {
    const undo: (() => void)[] = [];
    const replaced: string[] = [];
    const aside = (path: string): string => join(dirname(path), `.${randomUUID()}.tmp`);
    const rename = (from: string, to: string): void => {
      renameSync(from, to);
      undo.push(() => renameSync(to, from));
    };
    const makeFolder = (folder: string): void => {
      if (lstatSync(folder, { throwIfNoEntry: false })) return;
      makeFolder(dirname(folder));
      mkdirSync(folder, { mode: 0o700 });
      undo.push(() => namesIn(folder).length === 0 && rmdirSync(folder));
    };
    try {
      const drafts = [...this.#steps].map(([path, step]) => {
        if (!step) return { path, draft: undefined };
        const draft = aside(path);
        makeFolder(dirname(path));
        undo.push(() => bytesOf(draft) && rmSync(draft));
        writeFileSync(draft, step.content, { mode: step.mode });
        syncPath(draft);
        return { path, draft };
      });
      for (const { path, draft } of drafts) {
        const present = lstatSync(path, { throwIfNoEntry: false });
        if (draft && present?.isDirectory()) throw new Error(`${path} is a folder`);
        if (draft && present?.isFile()) {
          // Replaced in one step, so that a session which starts now finds the old file or the new, never none.
          const old = bytesOf(path) ?? "";
          renameSync(draft, path);
          undo.push(() => replaceFile(path, old, { mode: present.mode & 0o777 }));
          continue;
        }
        if (present) {
          const old = aside(path);
          rename(path, old);
          replaced.push(old);
        }
        if (draft) rename(draft, path);
      }
      for (const folder of new Set(drafts.flatMap(({ path, draft }) => (draft ? dirname(path) : [])))) syncPath(folder);
    } catch (error) {
      for (const step of undo.reverse()) step();
      throw new Refusal("conflict", `Nothing was changed, because a file could not be written: ${messageOf(error)}`);
    }
    for (const old of replaced) rmSync(old, { recursive: true, force: true });
  }
}
