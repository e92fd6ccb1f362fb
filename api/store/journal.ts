import { randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  watch,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { errnoOf } from "../contract/refusal.ts";

const MOST_BYTES = 1024 * 1024;
const LINE = 37;
const POLL_MS = 500;

/**
 * A file to which every process appends the id of each session that it changes. Readers learn from it what to
 * read again, without scanning the store or polling. It holds no data: when it grows large it is started anew.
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
      const fd = this.open();
      try {
        // A file starts with an id that no session has, by which readers tell it from the one before.
        const { size } = fstatSync(fd);
        const text = size === 0 ? `${randomUUID()}\n${id}\n` : `${id}\n`;
        if (writeSync(fd, text) < text.length) return this.discard();
        if (size > MOST_BYTES) rmSync(this.path, { force: true });
      } finally {
        closeSync(fd);
      }
      return true;
    } catch {
      return this.discard();
    }
  }

  /** A journal that misses an entry would mislead. Its loss, which takes no room, tells readers to look at all. */
  private discard(): false {
    try {
      if (statSync(this.path).size > 0) rmSync(this.path);
    } catch {
      // There is none, or nothing here can be changed.
    }
    return false;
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

  /** A function that returns the ids recorded since it was last called, or "all" when it cannot tell. */
  reader(): () => Set<string> | "all" {
    let head: string | undefined;
    let offset = 0;
    const next = (): Set<string> | "all" => {
      if (!statSync(this.path, { throwIfNoEntry: false })?.size && !this.record(randomUUID()))
        return "all";
      const fd = this.open();
      try {
        const text = (from: number, length: number): string => {
          const buffer = Buffer.allocUnsafe(length);
          return buffer.toString("latin1", 0, readSync(fd, buffer, 0, length, from));
        };
        const { size } = fstatSync(fd);
        const first = text(0, LINE);
        if (first !== head || size < offset) {
          [head, offset] = [first, size];
          return "all";
        }
        const lines = text(offset, size - offset).split("\n");
        offset = size - (lines.pop()?.length ?? 0);
        return new Set(lines.map((line) => line.slice(1 - LINE)));
      } finally {
        closeSync(fd);
      }
    };
    next();
    return next;
  }

  /** Calls back after changes, until the returned function is called. */
  watch(onChange: () => void): () => void {
    let timer: NodeJS.Timeout | undefined;
    // The system may be out of watches; polling is slower but loses nothing.
    const poll = (): void => {
      timer ??= setInterval(onChange, POLL_MS).unref();
    };
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const watcher = watch(this.folder, { persistent: false }, onChange).on("error", poll);
      return () => {
        watcher.close();
        clearInterval(timer);
      };
    } catch {
      poll();
      return () => clearInterval(timer);
    }
  }
}
