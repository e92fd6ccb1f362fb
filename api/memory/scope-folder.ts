import { statSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import { bytesOf, isFile, namesIn, type Scope, textOf } from "./folders.ts";
import { indexLines, withoutLines } from "./index-text.ts";
import { baseOf, INDEX, type MemoryModel, modelKey } from "./names.ts";

export const SEPARATOR = "\n\n---\n\n";

/** `text` in UTF-8, with the line ends and byte order mark of the file that it replaces. */
export function savedLike(original: Buffer | undefined, text: string): Buffer {
  const mark = original?.subarray(0, 3).toString() === "\ufeff" ? "\ufeff" : "";
  return Buffer.from(mark + (original?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text));
}

/** One scope's files. Names must have been checked. */
export class ScopeFolder {
  constructor(
    readonly scope: Scope,
    readonly path: string,
  ) {}

  file(name: string): string {
    return join(this.path, `${name}.md`);
  }

  has(name: string): boolean {
    return isFile(this.file(name));
  }

  /** Memories and overlays, sorted. */
  names(): string[] {
    const files = namesIn(this.path).filter(
      (file) => file.endsWith(".md") && !file.startsWith("."),
    );
    return files.map((file) => file.slice(0, -3)).filter((name) => name !== INDEX);
  }

  index(): string {
    return textOf(this.file(INDEX)) ?? "";
  }

  /** The index as a model sees it; without one, the names of the files. Empty when there is nothing to say. */
  visibleIndex(hidden: (name: string) => boolean): string {
    const index = this.index();
    if (index.trim()) return withoutLines(index, hidden).trim();
    const names = this.names().filter((name) => !hidden(name) && !this.isOverlay(name));
    return names.map((name) => `- **${name}**`).join("\n");
  }

  /** A dotted name is an overlay when its base exists, unless it has an index line of its own. */
  isOverlay(name: string): boolean {
    const base = baseOf(name);
    return base !== undefined && this.has(base) && !indexLines(this.index()).has(name);
  }

  overlaysOf(name: string, names = this.names()): string[] {
    return names.filter((other) => baseOf(other) === name && this.isOverlay(other));
  }

  /** A memory's text, followed by its overlay for the model or, failing that, for the alias. */
  read(name: string, model: MemoryModel | undefined): string | undefined {
    const text = textOf(this.file(name));
    if (text === undefined || !model) return text;
    for (const key of [model.id, model.alias ?? ""].map(modelKey).filter(Boolean)) {
      const overlay = textOf(this.file(`${name}.${key}`));
      if (overlay !== undefined)
        return `${text.trimEnd()}${SEPARATOR}Model-specific guidance (${key}):\n${overlay}`;
    }
    return text;
  }

  /** Every change to the folder happens inside this. */
  locked<T>(work: () => T): Promise<T> {
    return withLock(join(this.path, ".index.lock"), work);
  }

  save(name: string, content: string | Buffer): void {
    const mode = this.has(name) ? statSync(this.file(name)).mode & 0o777 : 0o600;
    replaceFile(this.file(name), content, { mode });
  }

  /** Returns the index's length in characters before and after. */
  editIndex(edit: (text: string) => string): [number, number] {
    const before = this.index();
    const after = edit(before);
    if (after !== before) this.save(INDEX, savedLike(bytesOf(this.file(INDEX)), after));
    return [before.length, after.length];
  }
}
