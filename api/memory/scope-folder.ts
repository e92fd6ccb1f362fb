import { statSync } from "node:fs";
import { join } from "node:path";
import { decodeHandWrittenText } from "../base/text-file.ts";
import { rewriteText } from "../base/text-rewrite.ts";
import type { Paths } from "../config/paths.ts";
import { replaceFileAsync } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import { isFile, namesIn, readBytes, readText } from "./files.ts";
import type { Scope } from "./folders.ts";
import { formatLocalDate, parseIndex, removeIndexLines } from "./index-text.ts";
import {
  findNameFault,
  findOverlayBase,
  getModelKey,
  INDEX,
  type MemoryModel,
  toMemoryName,
} from "./names.ts";
import { createTrashFolder } from "./trash.ts";

/** Stands between texts that are read together. */
export const SEPARATOR = "\n\n---\n\n";

export interface FoundMemory {
  name: string;
  scope: Scope;
  path: string;
  text: string;
}

/** One row of a listing. */
export interface MemoryEntry {
  name: string;
  scope: Scope;
  path: string;
  bytes: number;
  date: string | undefined;
  description: string;
  bundle: string | undefined;
  /** The model keys that it has an overlay for. */
  overlays: string[];
  /** False for a file without an index line. */
  indexed: boolean;
  /** False for an index line without a file. */
  file: boolean;
}

export interface IndexEdit {
  charsBefore: number;
  charsAfter: number;
  /** To tell the user, when the file could not keep its encoding. */
  notice: string | undefined;
}

/** Tells the user that a file changed its encoding, and where its old bytes are. */
export function formatReencodedNotice(file: string, copy: string): string {
  return `${file} was in another encoding, and is saved as UTF-8. The old file is kept: ${copy}`;
}

/** The files of one scope. The names that are passed to it must have been checked. */
export class ScopeFolder {
  constructor(
    private readonly paths: Paths,
    readonly scope: Scope,
    readonly path: string,
  ) {}

  /** Where a memory's file is, or would be. */
  getFile(name: string): string {
    return join(this.path, `${name}.md`);
  }

  has(name: string): boolean {
    return isFile(this.getFile(name));
  }

  /** The names of memories and overlays, sorted. */
  listNames(): string[] {
    return namesIn(this.path)
      .filter((file) => file.endsWith(".md") && !file.startsWith("."))
      .map(toMemoryName)
      .filter((name) => name !== INDEX);
  }

  /** Every memory that has a file or an index line, sorted by name. */
  listEntries(): MemoryEntry[] {
    const lines = parseIndex(this.readIndex());
    const files = this.listNames().filter((name) => this.has(name));
    // A bold line without a date or a file is the user's prose.
    const dated = [...lines.values()].filter((line) => line.date && !findNameFault(line.name));
    const names = new Set([...files, ...dated.map((line) => line.name)]);
    const memories = [...names].filter((name) => !this.isOverlay(name)).sort();

    return memories.map((name) => {
      const line = lines.get(name);
      const stats = statSync(this.getFile(name), { throwIfNoEntry: false });
      return {
        name,
        scope: this.scope,
        path: this.getFile(name),
        bytes: stats?.size ?? 0,
        date: line?.date ?? (stats && formatLocalDate(stats.mtime)),
        description: line?.description ?? "",
        bundle: line?.bundle,
        overlays: this.listOverlays(name, files).map((overlay) => overlay.slice(name.length + 1)),
        indexed: line !== undefined,
        file: stats !== undefined,
      };
    });
  }

  /** A dotted name is an overlay when its base exists, unless it has an index line of its own. */
  isOverlay(name: string): boolean {
    const base = findOverlayBase(name);
    return base !== undefined && this.has(base) && !parseIndex(this.readIndex()).has(name);
  }

  /** The full names (NAME.KEY) of a memory's overlays. */
  listOverlays(name: string, among = this.listNames()): string[] {
    return among.filter((other) => findOverlayBase(other) === name && this.isOverlay(other));
  }

  /** Empty when there is no index. */
  readIndex(): string {
    return readText(this.getFile(INDEX)) ?? "";
  }

  /** The index as a model sees it. Without an index, that is the names of the files. */
  readVisibleIndex(isHidden: (name: string) => boolean): string {
    const index = this.readIndex();
    if (index.trim()) return removeIndexLines(index, isHidden).trim();

    const names = this.listNames().filter((name) => !isHidden(name) && !this.isOverlay(name));
    return names.map((name) => `- **${name}**`).join("\n");
  }

  /** A memory's text, followed by its overlay for the model or, failing that, for the alias. */
  read(name: string, model: MemoryModel | undefined): string | undefined {
    const text = readText(this.getFile(name));
    if (text === undefined || !model) return text;

    const keys = [model.id, model.alias ?? ""].map(getModelKey).filter(Boolean);
    for (const key of keys) {
      const overlay = readText(this.getFile(`${name}.${key}`));
      if (overlay === undefined) continue;
      return `${text.trimEnd()}${SEPARATOR}Model-specific guidance (${key}):\n${overlay}`;
    }
    return text;
  }

  /** Runs `work` as the folder's only writer. Every change to the folder happens inside this. */
  withLock<T>(work: () => T | Promise<T>): Promise<T> {
    return withLock(join(this.path, ".index.lock"), work);
  }

  /** Replaces a file whole, and keeps its permissions. */
  save(name: string, content: string | Buffer): Promise<void> {
    const path = this.getFile(name);
    const mode = this.has(name) ? statSync(path).mode & 0o777 : 0o600;
    return replaceFileAsync(path, content, { mode });
  }

  /** Copies an existing file to the trash, and returns the copy's path. */
  async copyToTrash(name: string): Promise<string> {
    const copy = join(createTrashFolder(this.paths, `memory-${name}`), `${name}.md`);
    await replaceFileAsync(copy, readBytes(this.getFile(name)) ?? "");
    return copy;
  }

  /**
   * Changes the index, in which all that `edit` leaves alone keeps its bytes. If the file's encoding
   * cannot hold the new text, the file is copied to the trash and saved as UTF-8.
   */
  async editIndex(edit: (text: string) => string): Promise<IndexEdit> {
    const original = readBytes(this.getFile(INDEX));
    const before = original ? decodeHandWrittenText(original) : "";
    const after = edit(before);
    const sizes = { charsBefore: before.length, charsAfter: after.length };
    if (after === before) return { ...sizes, notice: undefined };

    const rewritten = rewriteText(original, after);
    const copy = rewritten ? undefined : await this.copyToTrash(INDEX);
    await this.save(INDEX, rewritten ?? after);
    return { ...sizes, notice: copy && formatReencodedNotice(`${INDEX}.md`, copy) };
  }
}
