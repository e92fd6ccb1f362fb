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

const OLD_FILES_KEPT = 3;
const CHECK_EVERY_MS = 1000;

/**
 * A file of lines that several processes append to. It is moved to `.1`, `.2` and `.3` as it passes
 * `maxBytes`. Each line is one write in append mode, so lines never mix and a kill loses none.
 */
export class RotatingFile {
  private fd: number | undefined;
  private bytesUntilCheck = 0;
  private checkedAt = 0;
  private endsMidLine = false;
  private lostLines = 0;

  /** `formatLoss` gives the line that stands in for those that could not be written. */
  constructor(
    private readonly path: string,
    private readonly maxBytes: number,
    private readonly formatLoss: (lines: number) => string,
  ) {}

  /** Never throws: work goes on without its log, which says later how much it missed. */
  write(line: string): void {
    try {
      const lineBreak = this.endsMidLine ? "\n" : "";
      const loss = this.lostLines > 0 ? this.formatLoss(this.lostLines) : "";
      const text = lineBreak + loss + line;
      const written = writeSync(this.getDescriptor(), text);

      this.bytesUntilCheck -= written;
      this.endsMidLine = written < Buffer.byteLength(text);
      this.lostLines = this.endsMidLine ? this.lostLines + 1 : 0;
    } catch {
      this.lostLines += 1;
      this.bytesUntilCheck = 0;
    }
  }

  /** Now and then, it first checks whether the file is full or has been moved. */
  private getDescriptor(): number {
    const now = Date.now();
    const isCheckDue = this.bytesUntilCheck <= 0 || now - this.checkedAt >= CHECK_EVERY_MS;
    if (this.fd !== undefined && !isCheckDue) return this.fd;

    this.checkedAt = now;
    this.bytesUntilCheck = this.maxBytes / 100;
    const fd = this.fd !== undefined && this.isAtPath(this.fd) ? this.fd : this.reopen();
    if (fstatSync(fd).size < this.maxBytes) return fd;

    // The lock is on the full file itself, so only one process moves it, and only once. The others
    // write on rather than wait, so the file grows past its limit for as long as that takes.
    if (!tryLock(fd)) return fd;

    try {
      if (this.isAtPath(fd)) this.rotate();
    } finally {
      this.close();
    }
    return this.reopen();
  }

  private isAtPath(fd: number): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino;
  }

  private rotate(): void {
    for (let age = OLD_FILES_KEPT; age > 0; age--) {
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
