import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  writeSync,
} from "node:fs";
import type { Draft, SessionEvent } from "../contract/events.ts";
import { replaceFile, storageError } from "./durable.ts";
import { LogReader } from "./log-reader.ts";

/** Gives a draft its place in a log. One that was copied from another log keeps its time. */
export function numbered(draft: Draft, seq: number, at: string): SessionEvent {
  return Object.assign({ seq, type: draft.type, at }, draft, { seq });
}

/** The log in the hands of the one worker that holds the session's lock. */
export class LogWriter extends LogReader {
  private fd?: number;
  /** There may be bytes after the last whole batch: a crash's, or a failed write's. */
  private tail: "unchecked" | "failed" | "clean" = "unchecked";

  /** Writes the drafts as one batch, all or nothing, and returns once they are on disk. */
  append(drafts: readonly Draft[]): SessionEvent[] {
    const at = new Date().toISOString();
    const events = drafts.map((draft, index) => numbered(draft, this.cursor + index + 1, at));
    const lines = events.map((event, index) =>
      Buffer.from(
        `${JSON.stringify(index < events.length - 1 ? { ...event, more: true } : event)}\n`,
      ),
    );
    const lead = Buffer.from(this.unterminatedAt === undefined ? "" : "\n");
    this.write(Buffer.concat([lead, ...lines]));
    this.size += lead.length;
    this.unterminatedAt = undefined;
    for (const line of lines) {
      this.offsets.push(this.size);
      this.size += line.length;
    }
    return events;
  }

  private write(bytes: Buffer): void {
    try {
      this.fd ??= openSync(this.path, "r+");
      this.mendTail(this.fd);
      this.tail = "failed";
      for (let done = 0; done < bytes.length; ) {
        done += writeSync(this.fd, bytes, done, bytes.length - done, this.size + done);
      }
      fdatasyncSync(this.fd);
      this.tail = "clean";
    } catch (error) {
      if (this.fd !== undefined && this.tail === "failed") this.mendTail(this.fd);
      throw storageError(error);
    }
  }

  private mendTail(fd: number): void {
    if (this.tail === "clean") return;
    const extra = fstatSync(fd).size - this.size;
    if (extra > 0 && this.tail === "unchecked") {
      // Never acknowledged, so not part of the session; kept all the same, in case a person cut the file.
      const torn = Buffer.alloc(extra);
      readSync(fd, torn, 0, extra, this.size);
      replaceFile(`${this.path}.torn-${Date.now()}`, torn);
    }
    if (extra > 0) ftruncateSync(fd, this.size);
    this.tail = "clean";
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }
}
