import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  renameSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { tryLock } from "fs-native-extensions";

const KEPT = 3;
const CHECK_EVERY_MS = 1000;

/**
 * A file of lines that several processes append to, moved to `.1`, `.2` and `.3` as it passes `maxBytes`.
 * A line is one write to a file opened for appending, so lines never mix and a kill loses none.
 */
export class RotatingFile {
  private fd: number | undefined;
  private bytesUntilCheck = 0;
  private checkedAt = 0;
  private endsMidLine = false;
  private lost = 0;

  /** `lossNote` gives the line that stands in for those that could not be written. */
  constructor(
    private readonly path: string,
    private readonly maxBytes: number,
    private readonly lossNote: (lines: number) => string,
  ) {}

  /** Never throws: work goes on when its log cannot be written, and the log says later how much it missed. */
  write(line: string): void {
    try {
      const note = this.lost > 0 ? this.lossNote(this.lost) : "";
      const text = `${this.endsMidLine ? "\n" : ""}${note}${line}`;
      const written = writeSync(this.current(), text);
      this.bytesUntilCheck -= written;
      this.endsMidLine = written < Buffer.byteLength(text);
      this.lost = this.endsMidLine ? this.lost + 1 : 0;
    } catch {
      this.lost += 1;
      this.bytesUntilCheck = 0;
    }
  }

  private current(): number {
    const now = Date.now();
    if (this.fd !== undefined && this.bytesUntilCheck > 0 && now - this.checkedAt < CHECK_EVERY_MS)
      return this.fd;
    this.checkedAt = now;
    this.bytesUntilCheck = this.maxBytes / 100;
    const fd = this.fd !== undefined && this.isAtPath(this.fd) ? this.fd : this.reopen();
    // The lock is on the full file itself, so only one process moves it, and only once.
    // The others write on rather than wait for it, so the file grows past its limit for as long as that takes.
    if (fstatSync(fd).size < this.maxBytes || !tryLock(fd)) return fd;
    try {
      if (this.isAtPath(fd)) this.shift();
    } finally {
      this.close();
    }
    return this.reopen();
  }

  private isAtPath(fd: number): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino;
  }

  private shift(): void {
    for (let age = KEPT; age > 0; age--) {
      const younger = age > 1 ? `${this.path}.${age - 1}` : this.path;
      if (existsSync(younger)) renameSync(younger, `${this.path}.${age}`);
    }
  }

  private close(): void {
    const { fd } = this;
    this.fd = undefined;
    if (fd !== undefined) closeSync(fd);
  }

  private reopen(): number {
    this.close();
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    this.fd = openSync(this.path, "a", 0o600);
    return this.fd;
  }
}
