import { randomUUID } from "node:crypto";
import { closeSync, fstatSync, mkdirSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { isOutOfDescriptors } from "../base/descriptors.ts";
import { errnoOf } from "../base/errors.ts";
import { FolderWatch } from "./folder-watch.ts";
import { readRange } from "./read-range.ts";

const MAX_BYTES = 1024 * 1024;
const ID_LENGTH = 36;

/** The ids of the sessions that changed, or "all" when the journal cannot tell. */
export type ChangedSessions = Set<string> | "all";

/** How far one reader has come. */
interface ReadPosition {
  /** The first line of the file that `offset` is in. */
  header?: string;
  offset: number;
}

/**
 * A file to which every process appends the id of each session that it changes. Readers learn from
 * it what to read again, without scanning the store or polling. It holds no data, so it is simply
 * deleted when it grows large.
 */
export class Journal {
  private readonly folder: string;
  private readonly path: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, "changes");
    this.path = join(this.folder, "journal");
  }

  /** Returns false when it could not be written, as on a full disk. Readers then scan the store. */
  record(id: string): boolean {
    try {
      this.append(id);
      return true;
    } catch {
      this.discard();
      return false;
    }
  }

  private append(id: string): void {
    const fd = this.open();
    try {
      // A file starts with an id that no session has, by which readers tell it from the one before.
      const { size } = fstatSync(fd);
      const text = size === 0 ? `${randomUUID()}\n${id}\n` : `${id}\n`;

      if (writeSync(fd, text) < text.length) throw new Error("The entry was cut short.");
      if (size > MAX_BYTES) rmSync(this.path, { force: true });
    } finally {
      closeSync(fd);
    }
  }

  /** A journal that misses an entry would mislead. Deleting it takes no room on a full disk. */
  private discard(): void {
    try {
      if (statSync(this.path).size > 0) rmSync(this.path);
    } catch {
      // There is none, or nothing here can be changed.
    }
  }

  private open(): number {
    try {
      return openSync(this.path, "a+", 0o600);
    } catch (error) {
      if (errnoOf(error) !== "ENOENT") throw error;

      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      return openSync(this.path, "a+", 0o600);
    }
  }

  /** Returns a function that gives the sessions recorded since it was made or last called. */
  createReader(): () => ChangedSessions {
    const position: ReadPosition = { offset: 0 };
    const read = (): ChangedSessions => {
      try {
        return this.readChanges(position);
      } catch (error) {
        // A writer deletes it when it is large.
        if (isOutOfDescriptors(error) || errnoOf(error) === "ENOENT") return "all";
        throw error;
      }
    };

    read();
    return read;
  }

  private readChanges(position: ReadPosition): ChangedSessions {
    if (!this.ensureHeader()) return "all";

    const fd = openSync(this.path, "r");
    try {
      const { size } = fstatSync(fd);
      const header = readRange(fd, 0, ID_LENGTH + 1).toString("latin1");

      const isAnotherFile = header !== position.header || size < position.offset;
      if (isAnotherFile) {
        position.header = header;
        position.offset = size;
        return "all";
      }

      const lines = readRange(fd, position.offset, size).toString("latin1").split("\n");
      const unfinishedLine = lines.pop() ?? "";
      position.offset = size - unfinishedLine.length;
      return new Set(lines.map((line) => line.slice(-ID_LENGTH)));
    } finally {
      closeSync(fd);
    }
  }

  /** Returns false when the file is missing or empty, and cannot be started. */
  private ensureHeader(): boolean {
    const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    return size > 0 || this.record(randomUUID());
  }

  /** Calls back after changes, until the returned function is called. */
  watch(onChange: () => void): () => void {
    const watch = new FolderWatch(this.folder, {
      changed: onChange,
      replaced: () => {
        // A copy's journal looks like the original, whatever else differs.
        this.discard();
        onChange();
      },
    });
    return () => watch.stop();
  }
}
