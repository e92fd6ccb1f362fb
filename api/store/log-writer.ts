import {
  closeSync,
  fdatasync,
  ftruncateSync,
  openSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterThisTick } from "../base/this-tick.ts";
import type { EventDraft, SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { addChecksum } from "./checksum.ts";
import { replaceFile, storageError } from "./durable.ts";
import { LogReader } from "./log-reader.ts";
import type { LogRecord } from "./log-record.ts";
import { readRange } from "./read-range.ts";
import { drawOnReserve } from "./reserve.ts";
import { SharedSync } from "./shared-sync.ts";

/** How much of a new log is gathered in memory before it is written. */
const BUFFERED_CHARACTERS = 1024 * 1024;
const REWRITE_BYTES = 1024 * 1024;

const syncData = promisify(fdatasync);

export interface LogObserver {
  /** The log is on disk up to `size`. It is called before anyone who waits for `synced` goes on. */
  onSynced(size: number): void;
  /** The writer is of no more use, and what was folded from it may not be in the log. */
  onLost(cause: unknown): void;
}

/** Gives a new event its place in a log. One that was copied from another log keeps its time. */
export function numberEvent(draft: EventDraft, seq: number, at: string): SessionEvent {
  // The first object fixes the order of the keys, which `chi doctor` relies on to split lines.
  return Object.assign({ seq, type: draft.type, at }, draft, { seq });
}

/** Writes a whole log that nobody reads yet. The caller syncs it. */
export function writeNewLog(path: string, drafts: Iterable<EventDraft>): void {
  const at = new Date().toISOString();
  const fd = openSync(path, "a", 0o600);
  try {
    let seq = 0;
    let buffered = "";
    for (const draft of drafts) {
      seq++;
      buffered += formatLine(numberEvent(draft, seq, at));
      if (buffered.length < BUFFERED_CHARACTERS) continue;

      writeFileSync(fd, buffered);
      buffered = "";
    }

    writeFileSync(fd, buffered);
  } finally {
    closeSync(fd);
  }
}

/**
 * The log in the hands of the one worker that holds the session's lock. A batch is written at once,
 * and reaches the disk later: `synced` tells when.
 */
export class LogWriter extends LogReader {
  private fd?: number;
  /** The file's size as this writer found it or left it. Past `size` lies a torn batch. */
  private fileSize = 0;
  /** What earlier writers left. Others may have read it, so it is never taken back. */
  private inheritedSize = 0;
  private readonly syncs = new SharedSync(() => this.sync());
  /** The last sync that was asked for, and the size that it is sure to cover. */
  private requested = { size: 0, done: Promise.resolve() };
  /** The last caller of `syncedFirst`, until the log is on disk up to its size. */
  private first?: { size: number; resume(): void };
  private lost?: { cause: unknown };

  constructor(
    path: string,
    private readonly observer: LogObserver,
  ) {
    super(path);
  }

  get isLost(): boolean {
    return this.lost !== undefined;
  }

  protected override findReadableSize(): number {
    this.fileSize = statSync(this.path).size;
    return this.fileSize;
  }

  /** Call it once the log has been read, with how much of it the last writer had on disk. */
  inherit(syncedSize: number): void {
    this.inheritedSize = this.size;
    this.durable = Math.min(syncedSize, this.size);
  }

  /** Whether the file at the path is still the one that was read, and no one else has written it. */
  override isCurrent(): boolean {
    const stat = statSync(this.path, { throwIfNoEntry: false });
    return stat?.ino === this.inode && stat?.size === this.fileSize;
  }

  /** Writes the events as one batch, all or nothing. They are not on disk yet. */
  append(drafts: readonly EventDraft[]): SessionEvent[] {
    if (this.lost) throw this.lost.cause;
    if (!this.isCurrent()) throw this.giveUp(createReplacedError(this.path));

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
      const fd = this.open();
      if (this.fileSize > this.size) this.moveTornBatch(fd);

      try {
        writeAt(fd, bytes, this.size);
      } catch (error) {
        ftruncateSync(fd, this.size);
        throw error;
      }
      this.fileSize += bytes.length;
    } catch (error) {
      throw storageError(error);
    }
  }

  /** A torn batch was never acknowledged. It is kept all the same, in case a person cut the file. */
  private moveTornBatch(fd: number): void {
    replaceFile(`${this.path}.torn-${Date.now()}`, readRange(fd, this.size, this.fileSize));
    ftruncateSync(fd, this.size);
    this.fileSize = this.size;
  }

  /**
   * Resolves once all that has been appended is on disk, in the file that has the log's path.
   * After it has rejected once, it always does.
   */
  synced(): Promise<void> {
    if (this.lost) return Promise.reject(this.lost.cause);
    if (this.durable >= this.size) return Promise.resolve();

    const { size } = this;
    if (this.requested.size < size) this.requested = { size, done: this.syncs.request() };
    return this.requested.done;
  }

  /**
   * As `synced`, but the observer is told only after the caller's next round of the event loop. It
   * is for a request to a model, which can be on its way while other processes are told.
   */
  syncedFirst(): Promise<void> {
    return new Promise((resume, reject) => {
      if (this.durable < this.size) this.first = { size: this.size, resume };
      this.synced().then(resume, reject);
    });
  }

  private async sync(): Promise<void> {
    if (this.lost) throw this.lost.cause;

    const { size } = this;
    if (this.durable >= size) return;

    try {
      this.rewriteInherited();
      await syncData(this.open());
      if (this.isLost || !this.isCurrent()) throw createReplacedError(this.path);

      if (this.first && this.first.size <= size) await this.yieldToFirst();
      if (this.isLost) throw createReplacedError(this.path);

      this.observer.onSynced(size);
      this.durable = size;
    } catch (error) {
      const cause = this.giveUp(storageError(error));
      this.takeBackUnsynced();
      throw cause;
    }
  }

  private yieldToFirst(): Promise<void> {
    this.first?.resume();
    this.first = undefined;

    // What the caller leaves to `setImmediate`, as undici does its write, then comes before this.
    return new Promise((resolve) => afterThisTick(() => setImmediate(resolve)));
  }

  /**
   * After a failed sync, the kernel counts the pages as written, and the next sync succeeds without
   * them. The last writer may have met that, so what it left unsynced is written again.
   */
  private rewriteInherited(): void {
    for (let start = this.durable; start < this.inheritedSize; start += REWRITE_BYTES) {
      const end = Math.min(start + REWRITE_BYTES, this.inheritedSize);
      writeAt(this.open(), readRange(this.open(), start, end), start);
    }
  }

  /** No caller has been told of those batches, so the next writer can go on without them. */
  private takeBackUnsynced(): void {
    const keptSize = Math.max(this.durable, this.inheritedSize);
    if (keptSize < this.size && this.isCurrent()) ftruncateSync(this.open(), keptSize);
  }

  /** Ends all writing, and returns the first cause that was given for that. */
  giveUp(cause: unknown): unknown {
    if (!this.lost) {
      this.lost = { cause };
      this.observer.onLost(cause);
    }
    return this.lost.cause;
  }

  /** Waits for what has been appended to reach the disk, or to be lost. */
  async close(): Promise<void> {
    await Promise.allSettled([this.synced(), this.requested.done]);

    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  private open(): number {
    this.fd ??= openSync(this.path, "r+");
    return this.fd;
  }
}

export function createReplacedError(path: string): Refusal {
  const detail = `${path} was replaced or changed while the session was awake. Try again.`;
  return new Refusal("unavailable", detail);
}

function writeAt(fd: number, bytes: Buffer, position: number): void {
  let written = 0;
  while (written < bytes.length) {
    written += writeSync(fd, bytes, written, bytes.length - written, position + written);
  }
}

function encodeLine(event: SessionEvent, endsBatch: boolean): Buffer {
  return Buffer.from(formatLine(endsBatch ? event : { ...event, more: true }));
}

function formatLine(record: LogRecord): string {
  return `${addChecksum(JSON.stringify(record))}\n`;
}
