import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import type { EventDraft, SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, storageError } from "./durable.ts";
import { LogReader } from "./log-reader.ts";
import { drawOnReserve } from "./reserve.ts";

/** How much of a new log is gathered in memory before it is written. */
const BUFFERED_CHARACTERS = 1024 * 1024;

/** Gives a new event its place in a log. One that was copied from another log keeps its time. */
export function numberEvent(draft: EventDraft, seq: number, at: string): SessionEvent {
  // The first object fixes the order of the keys, which `chi doctor` relies on to split lines.
  return Object.assign({ seq, type: draft.type, at }, draft, { seq });
}

/** Writes and syncs a whole log that nobody reads yet. Returns its size. */
export function writeNewLog(path: string, drafts: Iterable<EventDraft>): number {
  const at = new Date().toISOString();
  const fd = openSync(path, "a", 0o600);
  try {
    let seq = 0;
    let buffered = "";
    for (const draft of drafts) {
      seq++;
      buffered += `${JSON.stringify(numberEvent(draft, seq, at))}\n`;
      if (buffered.length < BUFFERED_CHARACTERS) continue;

      writeFileSync(fd, buffered);
      buffered = "";
    }

    writeFileSync(fd, buffered);
    fsyncSync(fd);
    return fstatSync(fd).size;
  } finally {
    closeSync(fd);
  }
}

/** The log in the hands of the one worker that holds the session's lock. */
export class LogWriter extends LogReader {
  private fd?: number;
  /** What may follow the last whole batch: bytes that a crash left, a failed write's, or none. */
  private tail: "unchecked" | "failed" | "clean" = "unchecked";

  /** Writes the events as one batch, all or nothing, and returns once they are on disk. */
  append(drafts: readonly EventDraft[]): SessionEvent[] {
    const at = new Date().toISOString();
    const events = drafts.map((draft, index) => numberEvent(draft, this.cursor + index + 1, at));
    const lines = events.map((event, index) => encodeLine(event, index === events.length - 1));

    const missingLineFeed = Buffer.from(this.unterminatedAt === undefined ? "" : "\n");
    this.writeOrUseReserve(Buffer.concat([missingLineFeed, ...lines]), drafts);

    this.size += missingLineFeed.length;
    this.unterminatedAt = undefined;
    for (const line of lines) {
      this.offsets.push(this.size);
      this.size += line.length;
    }
    return events;
  }

  private writeOrUseReserve(bytes: Buffer, drafts: readonly EventDraft[]): void {
    try {
      this.write(bytes);
    } catch (error) {
      const isFull = error instanceof Refusal && error.code === "storage_full";
      const stateDir = join(this.path, "../../..");
      if (!isFull || !drawOnReserve(stateDir, drafts, bytes.length)) throw error;

      this.write(bytes);
    }
  }

  private write(bytes: Buffer): void {
    try {
      this.fd ??= openSync(this.path, "r+");
      this.removeTail(this.fd);

      this.tail = "failed";
      let written = 0;
      while (written < bytes.length) {
        written += writeSync(this.fd, bytes, written, bytes.length - written, this.size + written);
      }
      fdatasyncSync(this.fd);
      this.tail = "clean";
    } catch (error) {
      if (this.fd !== undefined && this.tail === "failed") this.removeTail(this.fd);
      throw storageError(error);
    }
  }

  /** Cuts the file back to its last whole batch. */
  private removeTail(fd: number): void {
    if (this.tail === "clean") return;

    const tailBytes = fstatSync(fd).size - this.size;
    if (tailBytes > 0) {
      if (this.tail === "unchecked") this.backUpTail(fd, tailBytes);
      ftruncateSync(fd, this.size);
    }
    this.tail = "clean";
  }

  /** A torn batch was never acknowledged. It is kept all the same, in case a person cut the file. */
  private backUpTail(fd: number, length: number): void {
    const torn = Buffer.alloc(length);
    readSync(fd, torn, 0, length, this.size);
    replaceFile(`${this.path}.torn-${Date.now()}`, torn);
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }
}

function encodeLine(event: SessionEvent, endsBatch: boolean): Buffer {
  const record = endsBatch ? event : { ...event, more: true };
  return Buffer.from(`${JSON.stringify(record)}\n`);
}
