import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { MaskedStream, type SecretMask } from "../../base/secret-mask.ts";

/** A command's file gets this much of its output as it comes. */
export const SPOOL_BYTES = 16 * 1024 * 1024;
/** Of a longer output, the file also gets this much of the end. */
export const TAIL_BYTES = 128 * 1024;
/** Most commands print less. For those, a file and a large buffer would be a waste. */
const FIRST_BYTES = 2048;
const LINE_FEED = 0x0a;

/** Takes any amount of output in fixed memory and bounded disk space, and masks secrets in it. */
export class OutputSpool {
  /** Why the file stops short, if writing it failed. */
  failure: string | undefined;
  /** All that was printed, kept or not. */
  private totalBytes = 0;
  /** Until there is a file, `recent` has all of the output. */
  private hasFile = false;
  private fd?: number;
  private isClosed = false;
  /** The end of the output. It grows to twice the tail's size, so that it seldom needs shifting. */
  private recent = Buffer.allocUnsafe(FIRST_BYTES);
  private recentLength = 0;
  private readonly masked: MaskedStream;

  constructor(
    private readonly path: string,
    mask: SecretMask,
  ) {
    this.masked = new MaskedStream(mask);
  }

  /** All of the output so far, if it is short and nobody has asked for the file. */
  get shortOutput(): string | undefined {
    return this.hasFile ? undefined : this.getLastBytes(FIRST_BYTES).toString();
  }

  /** Returns the path of the file, which it makes if there is none yet. */
  toFile(): string {
    if (this.hasFile) return this.path;
    this.hasFile = true;

    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      this.fd = openSync(this.path, "wx", 0o600);
    } catch (error) {
      this.failure = messageOf(error);
    }

    this.write(this.getLastBytes(FIRST_BYTES));
    if (this.isClosed) this.closeFile();
    return this.path;
  }

  get endsMidLine(): boolean {
    if (this.masked.isHolding) return true;
    return this.recentLength > 0 && this.recent[this.recentLength - 1] !== LINE_FEED;
  }

  /** Returns the bytes that were kept for this chunk. Its end may come with the next one. */
  add(chunk: Buffer): Buffer {
    const masked = this.masked.write(chunk);
    this.append(masked);
    return masked;
  }

  private append(chunk: Buffer): void {
    if (this.totalBytes + chunk.length > FIRST_BYTES) this.toFile();

    const room = SPOOL_BYTES - this.totalBytes;
    if (room > 0) this.write(chunk.subarray(0, room));
    this.totalBytes += chunk.length;

    const end = chunk.subarray(-TAIL_BYTES);
    if (this.recentLength + end.length > this.recent.length) {
      const kept = this.getLastBytes(TAIL_BYTES);
      if (this.recent.length === FIRST_BYTES) this.recent = Buffer.allocUnsafeSlow(2 * TAIL_BYTES);
      this.recentLength = kept.copy(this.recent);
    }
    this.recentLength += end.copy(this.recent, this.recentLength);
  }

  /** The last lines, out of the last `TAIL_BYTES`. */
  tail(lines: number): string {
    if (lines < 1) return "";

    const bytes = Buffer.concat([this.getLastBytes(TAIL_BYTES), this.masked.harmlessEnd]);
    const text = skipPartialCharacter(bytes).toString();
    return text.replace(/\n$/, "").split("\n").slice(-lines).join("\n");
  }

  /** Completes the file with the end of an output that did not fit. */
  close(): void {
    this.append(this.masked.end());

    const unwritten = this.totalBytes - SPOOL_BYTES;
    const lost = unwritten - TAIL_BYTES;

    if (lost > 0) this.write(Buffer.from(`\n[${lost} bytes were not kept]\n`));
    if (unwritten > 0) this.write(this.getLastBytes(Math.min(unwritten, TAIL_BYTES)));

    this.isClosed = true;
    this.closeFile();
  }

  private closeFile(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  private getLastBytes(length: number): Buffer {
    return this.recent.subarray(Math.max(0, this.recentLength - length), this.recentLength);
  }

  private write(bytes: Buffer): void {
    if (this.failure || this.fd === undefined) return;

    try {
      for (let at = 0; at < bytes.length; ) at += writeSync(this.fd, bytes, at);
    } catch (error) {
      this.failure = messageOf(error);
    }
  }
}

/** Drops the rest of a UTF-8 character whose first byte was cut off. */
function skipPartialCharacter(bytes: Buffer): Buffer {
  let start = 0;
  while (start < 3 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
  return bytes.subarray(start);
}
