import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../base/errors.ts";

/** A command's file gets this much of its output as it comes, and the last `TAIL_BYTES` when it ends. */
export const SPOOL_BYTES = 16 * 1024 * 1024;
export const TAIL_BYTES = 128 * 1024;

/** Takes any amount of output in fixed memory and bounded disk space. */
export class OutputSpool {
  /** All that was printed, kept or not. */
  bytes = 0;
  /** Why the file stops short, if writing it failed. */
  failure: string | undefined;
  readonly #fd: number;
  readonly #recent = Buffer.allocUnsafeSlow(2 * TAIL_BYTES);
  #recentLength = 0;

  constructor(readonly path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.#fd = openSync(path, "wx", 0o600);
  }

  add(chunk: Buffer): void {
    if (this.bytes < SPOOL_BYTES) this.#write(chunk.subarray(0, SPOOL_BYTES - this.bytes));
    this.bytes += chunk.length;
    const end = chunk.subarray(-TAIL_BYTES);
    if (this.#recentLength + end.length > this.#recent.length) {
      this.#recentLength = this.#recent.copy(
        this.#recent,
        0,
        this.#recentLength - TAIL_BYTES,
        this.#recentLength,
      );
    }
    this.#recentLength += end.copy(this.#recent, this.#recentLength);
  }

  /** The last lines, out of the last `TAIL_BYTES`. */
  tail(lines: number): string {
    if (lines < 1) return "";
    let bytes = this.#last(TAIL_BYTES);
    for (let skipped = 0; skipped < 3 && ((bytes[0] ?? 0) & 0xc0) === 0x80; skipped++)
      bytes = bytes.subarray(1);
    return bytes.toString().replace(/\n$/, "").split("\n").slice(-lines).join("\n");
  }

  close(): void {
    const unwritten = this.bytes - SPOOL_BYTES;
    if (unwritten > TAIL_BYTES)
      this.#write(Buffer.from(`\n[${unwritten - TAIL_BYTES} bytes were not kept]\n`));
    if (unwritten > 0) this.#write(this.#last(Math.min(unwritten, TAIL_BYTES)));
    closeSync(this.#fd);
  }

  #last(length: number): Buffer {
    return this.#recent.subarray(Math.max(0, this.#recentLength - length), this.#recentLength);
  }

  #write(bytes: Buffer): void {
    try {
      for (let at = 0; at < bytes.length && !this.failure; ) at += writeSync(this.#fd, bytes, at);
    } catch (error) {
      this.failure = messageOf(error);
    }
  }
}
