import { closeSync, fdatasyncSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { hasErrorCode, messageOf } from "../base/errors.ts";
import type { SessionEvent } from "../contract/events.ts";
import { LOG_FORMAT } from "../contract/formats.ts";
import { Refusal } from "../contract/refusal.ts";
import { isIntact } from "./checksum.ts";
import { storageError } from "./durable.ts";
import { type FileLine, type LineGroup, readFileLines, readLineGroups } from "./file-lines.ts";
import { type LogRecord, parseRecord, parseRecords, toEvent } from "./log-record.ts";
import { findSyncedSize } from "./owner.ts";

/** A record that waits for the end of its batch, since a batch counts only when it is whole. */
interface PendingRecord {
  record: LogRecord;
  offset: number;
  lineNumber: number;
}

/** What has been read of a batch so far. */
interface OpenBatch {
  records: PendingRecord[];
  blankLines: number;
  /** The CRC-32 of the file up to the end of the last group of lines. */
  checksum: number;
}

/** How far a reader has come, which is all that another needs to go on from there. */
export interface LogPosition {
  size: number;
  /** The CRC-32 of those bytes, as they were when they were read. */
  checksum: number;
  offsets: number[];
  unterminatedAt?: number;
  blankLines: number;
}

type ApplyEvent = (event: SessionEvent) => void;

/** Reads one events.jsonl as it grows, and finds any event by its `seq`. It never changes the file. */
export class LogReader {
  /** The bytes that hold whole batches. What follows is being written, or was cut by a crash. */
  size: number;
  /** A size up to which the file is known to be on disk. */
  durable = 0;
  /** The lines that start before this size are known to match their checksums. */
  checkedSize = 0;
  /** At the last look, the file had more than was on disk. That part has not been read. */
  isBehind = false;
  /** Where each event's line starts, by `seq - 1`. */
  protected readonly offsets: number[];
  /** Where the last event's line ends, while it has no line feed. */
  protected unterminatedAt?: number;
  private blankLines: number;
  private checksum: number;
  protected inode?: number;
  /** Set once a batch has been applied in part, after which this reader cannot go on. */
  private failure?: Refusal;

  constructor(
    readonly path: string,
    start: LogPosition = { size: 0, checksum: 0, offsets: [], blankLines: 0 },
  ) {
    this.size = start.size;
    this.checksum = start.checksum;
    this.offsets = start.offsets;
    this.unterminatedAt = start.unterminatedAt;
    this.blankLines = start.blankLines;
  }

  get position(): LogPosition {
    const { size, checksum, offsets, unterminatedAt, blankLines } = this;
    return { size, checksum, offsets, unterminatedAt, blankLines };
  }

  /** The `seq` of the last event that has been read. */
  get cursor(): number {
    return this.offsets.length;
  }

  /** False once the file has been replaced or cut back, as by a repair. A new reader is then needed. */
  isCurrent(): boolean {
    if (this.failure) return false;

    const stat = statSync(this.path, { throwIfNoEntry: false });
    if (!stat || stat.size < this.size) return false;
    return this.inode === undefined || this.inode === stat.ino;
  }

  /**
   * Applies the events that are new since the last call, as far as they are on disk, so that
   * nothing is announced which a power cut could take back. `syncedSize` is a size that the writer
   * has reported to be on disk.
   */
  catchUp(apply: ApplyEvent, syncedSize?: number): void {
    if (this.failure) throw this.failure;

    this.inode ??= statSync(this.path).ino;
    const end = syncedSize ?? this.findReadableSize();
    if (end <= this.size) return;

    const fd = openSync(this.path, "r");
    try {
      const batch: OpenBatch = { records: [], blankLines: 0, checksum: this.checksum };
      for (const group of readLineGroups(fd, this.size, end)) {
        this.applyLines(group.lines, batch, apply);
        this.addToChecksum(group, batch);
      }
    } finally {
      closeSync(fd);
    }
  }

  protected findReadableSize(): number {
    const { size } = statSync(this.path);
    const isKnown = size <= Math.max(this.size, this.durable);
    const synced = isKnown ? size : findSyncedSize(dirname(this.path), size);

    // A worker died before its sync, or is too old to say how far it is.
    if (synced === undefined) syncForReading(this.path);

    this.isBehind = synced !== undefined && synced < size;
    return synced ?? size;
  }

  private applyLines(lines: FileLine[], batch: OpenBatch, apply: ApplyEvent): void {
    const records = parseRecords(lines.map(({ text }) => text));

    lines.forEach((line, index) => {
      const record = records[index];
      if (record) this.addToBatch(record, line, batch);
      else this.skipLine(line, batch);

      if (record && !record.more) this.applyBatch(batch, line, apply);
    });
  }

  /** A group that has been applied may end in the middle of a batch, which does not count yet. */
  private addToChecksum({ bytes, start }: LineGroup, batch: OpenBatch): void {
    const before = batch.checksum;
    const appliedBytes = this.size - start;
    batch.checksum = crc32(bytes, before);

    if (appliedBytes === bytes.length) this.checksum = batch.checksum;
    else if (appliedBytes > 0) this.checksum = crc32(bytes.subarray(0, appliedBytes), before);
  }

  /** Passes over a blank line, or a last one that is still being written. Any other is damage. */
  private skipLine({ text, start, terminated }: FileLine, batch: OpenBatch): void {
    if (!terminated) return;

    const lineNumber = this.cursor + batch.records.length + batch.blankLines + 1;
    if (text.trim() !== "") throw this.damageAt(lineNumber, "it is not an event");

    // The line feed that a writer adds to a last line which lacked it is not a line of its own.
    if (start !== this.unterminatedAt) batch.blankLines++;
  }

  private addToBatch(record: LogRecord, { text, start }: FileLine, batch: OpenBatch): void {
    const seq = this.cursor + batch.records.length + 1;
    const lineNumber = seq + batch.blankLines;

    if (seq === 1) this.checkFirstEvent(record, lineNumber);
    if (record.seq !== seq) throw this.damageAt(lineNumber, `it should be event ${seq}`);

    const isDamaged = start >= this.checkedSize && !isIntact(text);
    if (isDamaged) throw this.damageAt(lineNumber, "it does not match its checksum");

    batch.records.push({ record, offset: start, lineNumber });
  }

  /** Leaves `batch` empty, for the lines that follow. */
  private applyBatch(batch: OpenBatch, lastLine: FileLine, apply: ApplyEvent): void {
    for (const pending of batch.records) this.applyRecord(pending, apply);

    this.size = lastLine.end;
    this.blankLines += batch.blankLines;
    this.unterminatedAt = lastLine.terminated ? undefined : lastLine.end;

    batch.records = [];
    batch.blankLines = 0;
  }

  private applyRecord({ record, offset, lineNumber }: PendingRecord, apply: ApplyEvent): void {
    try {
      apply(toEvent(record));
    } catch (error) {
      const reason = `its fields do not fit its type (${messageOf(error)})`;
      this.failure = this.damageAt(lineNumber, reason);
      throw this.failure;
    }
    this.offsets.push(offset);
  }

  private checkFirstEvent(first: SessionEvent, lineNumber: number): void {
    if (first.type !== "session.created") {
      throw this.damageAt(lineNumber, "it should be session.created");
    }
    if (typeof first.format !== "number") throw this.damageAt(lineNumber, "it names no format");

    if (first.format > LOG_FORMAT) {
      const formats = `has format ${first.format}, and this chi reads up to ${LOG_FORMAT}`;
      throw new Refusal("newer_format", `${this.path} ${formats}. Upgrade chi.`);
    }
  }

  /** `lineNumber` leaves out the blank lines of earlier batches. */
  private damageAt(lineNumber: number, reason: string): Refusal {
    const place = `${this.path}, line ${lineNumber + this.blankLines},`;
    const advice = "`chi doctor --repair` mends it and keeps a backup.";
    return new Refusal("damaged", `${place} is damaged: ${reason}. ${advice}`);
  }

  /** The events whose `seq` is above `after` and at most `until`, read as they are consumed. */
  *events(after: number, until: number = this.cursor): Generator<SessionEvent> {
    const start = this.offsets[after];
    if (start === undefined || until <= after) return;

    const end = this.offsets[until] ?? this.size;
    const fd = openSync(this.path, "r");
    try {
      let seq = after;
      for (const { text } of readFileLines(fd, start, end)) {
        if (text.trim() === "") continue;

        seq++;
        const record = parseRecord(text);
        if (record?.seq !== seq || !isIntact(text)) {
          throw this.damageAt(seq, "it changed after it was written");
        }
        yield toEvent(record);
      }
    } finally {
      closeSync(fd);
    }
  }

  read(seq: number): SessionEvent {
    const [event] = this.events(seq - 1, seq);
    if (!event) throw this.damageAt(seq, "it is missing");
    return event;
  }

  /** How many bytes an event takes in the log. */
  sizeOf(seq: number): number {
    const start = this.offsets[seq - 1] ?? 0;
    const end = this.offsets[seq] ?? this.size;
    return end - start;
  }
}

function syncForReading(path: string): void {
  const fd = openSync(path, "r");
  try {
    fdatasyncSync(fd);
  } catch (error) {
    // A file system that takes no writes has none waiting, and may refuse to sync.
    const isReadOnly = hasErrorCode(error, "EROFS", "EINVAL");
    if (!isReadOnly) throw storageError(error);
  } finally {
    closeSync(fd);
  }
}
