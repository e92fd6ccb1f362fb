import { closeSync, fdatasyncSync, openSync, readSync, statSync } from "node:fs";
import { LOG_FORMAT, type SessionEvent } from "../contract/events.ts";
import { messageOf, Refusal } from "../contract/refusal.ts";

const CHUNK = 256 * 1024;
const LF = 0x0a;

/** A line of the log. `more` marks each line of a batch but its last: a batch counts only when it is whole. */
type LogRecord = SessionEvent & { more?: true };

interface Line {
  text: string;
  start: number;
  end: number;
  terminated: boolean;
}

export function* linesOf(fd: number, from: number, to: number): Generator<Line> {
  let pieces: Buffer[] = [];
  let start = from;
  let position = from;
  while (position < to) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK, to - position));
    const chunk = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, position));
    if (chunk.length === 0) break;
    let at = 0;
    for (let lf = chunk.indexOf(LF); lf >= 0; lf = chunk.indexOf(LF, at)) {
      const last = chunk.subarray(at, lf);
      const text = (pieces.length > 0 ? Buffer.concat([...pieces, last]) : last).toString();
      const end = position + lf + 1;
      yield { text, start, end, terminated: true };
      [pieces, start, at] = [[], end, lf + 1];
    }
    if (at < chunk.length) pieces.push(chunk.subarray(at));
    position += chunk.length;
  }
  if (pieces.length > 0)
    yield { text: Buffer.concat(pieces).toString(), start, end: position, terminated: false };
}

function parseRecord(text: string): LogRecord | undefined {
  try {
    const record = JSON.parse(text.trim());
    // Of a first line, a later format need keep only the type and the format.
    const framed = typeof record?.at === "string" || record?.format > LOG_FORMAT;
    return framed && typeof record.type === "string" ? record : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function eventOf({ more: _more, ...event }: LogRecord): SessionEvent {
  return event;
}

/** Reads one events.jsonl as it grows, and finds any event by its `seq`. It never changes the file. */
export class LogReader {
  /** The bytes that hold whole batches. Anything after them is being written, or was cut by a crash. */
  size = 0;
  /** Where each event's line starts, by `seq - 1`. */
  protected readonly offsets: number[] = [];
  private blankLines = 0;
  private inode?: number;
  /** Set once a batch has been applied in part, after which this reader cannot go on. */
  private misfit?: Refusal;
  /** A size up to which the file is known to be on disk. */
  durable = 0;

  constructor(readonly path: string) {}

  get cursor(): number {
    return this.offsets.length;
  }

  /** False once the file has been replaced or cut back, as a repair does: then a new reader is needed. */
  isCurrent(): boolean {
    const stat = statSync(this.path, { throwIfNoEntry: false });
    return (
      !this.misfit &&
      stat !== undefined &&
      stat.size >= this.size &&
      stat.ino === (this.inode ?? stat.ino)
    );
  }

  /**
   * Applies the events that are new since the last call. `synced` is a size that the writer has vouched for;
   * without it, the file is synced first, so that nothing is announced which a power cut could take back.
   */
  catchUp(apply: (event: SessionEvent) => void, synced?: number): void {
    if (this.misfit) throw this.misfit;
    const stat = synced === undefined || this.inode === undefined ? statSync(this.path) : undefined;
    const end = synced ?? stat?.size ?? 0;
    this.inode ??= stat?.ino;
    if (end <= this.size) return;
    const fd = openSync(this.path, "r");
    try {
      if (synced === undefined && end > this.durable) fdatasyncSync(fd);
      this.applyLines(linesOf(fd, this.size, end), apply);
    } finally {
      closeSync(fd);
    }
  }

  private applyLines(lines: Iterable<Line>, apply: (event: SessionEvent) => void): void {
    let batch: Array<[record: LogRecord, offset: number, line: number]> = [];
    let blanks = 0;
    for (const { text, start, end, terminated } of lines) {
      const seq = this.cursor + batch.length + 1;
      const record = parseRecord(text);
      if (!record && !terminated) return;
      if (!record && text.trim() === "") {
        // The line feed that a writer adds to a last line which lacked it is not a line of its own.
        if (start !== this.unterminatedAt) blanks++;
        continue;
      }
      if (!record) throw this.damage(seq + blanks, "it is not an event");
      if (seq === 1) this.checkFormat(record, seq + blanks);
      if (record.seq !== seq) throw this.damage(seq + blanks, `it should be event ${seq}`);
      batch.push([record, start, seq + blanks]);
      if (record.more) continue;
      for (const [whole, offset, line] of batch) this.applyOne(whole, offset, line, apply);
      this.size = end;
      this.blankLines += blanks;
      this.unterminatedAt = terminated ? undefined : end;
      [batch, blanks] = [[], 0];
    }
  }

  /** Set while the last event's line has no line feed. */
  protected unterminatedAt?: number;

  private applyOne(
    record: LogRecord,
    offset: number,
    line: number,
    apply: (event: SessionEvent) => void,
  ): void {
    try {
      apply(record.more ? eventOf(record) : record);
    } catch (error) {
      this.misfit = this.damage(line, `its fields do not fit its type (${messageOf(error)})`);
      throw this.misfit;
    }
    this.offsets.push(offset);
  }

  private checkFormat(first: SessionEvent, line: number): void {
    if (first.type !== "session.created") throw this.damage(line, "it should be session.created");
    if (typeof first.format !== "number") throw this.damage(line, "it names no format");
    if (first.format <= LOG_FORMAT) return;
    const detail = `${this.path} has format ${first.format}, and this chi reads up to ${LOG_FORMAT}. Upgrade chi.`;
    throw new Refusal("newer_format", detail);
  }

  private damage(line: number, why: string): Refusal {
    const where = `${this.path}, line ${line + this.blankLines},`;
    return new Refusal(
      "damaged",
      `${where} is damaged: ${why}. \`chi doctor --repair\` mends it and keeps a backup.`,
    );
  }

  /** The events after `after`, up to `until`, read as they are consumed. */
  *events(after: number, until: number = this.cursor): Generator<SessionEvent> {
    const from = this.offsets[after];
    if (from === undefined || until <= after) return;
    const fd = openSync(this.path, "r");
    try {
      let seq = after;
      for (const { text } of linesOf(fd, from, this.offsets[until] ?? this.size)) {
        if (text.trim() === "") continue;
        const record = parseRecord(text);
        if (record?.seq !== ++seq) throw this.damage(seq, "it changed after it was written");
        yield record.more ? eventOf(record) : record;
      }
    } finally {
      closeSync(fd);
    }
  }

  read(seq: number): SessionEvent {
    const [event] = this.events(seq - 1, seq);
    if (!event) throw this.damage(seq, "it is missing");
    return event;
  }

  /** How many bytes an event takes in the log. */
  sizeOf(seq: number): number {
    return (this.offsets[seq] ?? this.size) - (this.offsets[seq - 1] ?? 0);
  }
}
