import { closeSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { lockFile } from "../../store/file-lock.ts";

const WIDTH = 16;

/**
 * How far one receiver has been told of one session. The file is also a lock, so that two servers never send the same
 * event. It is not synced: after a power cut it can only be behind, which repeats an event and loses none.
 */
export class Bookmark {
  /** Undefined while another server holds it. */
  static take(sessionDir: string, receiverKey: string): Bookmark | undefined {
    const fd = lockFile(join(sessionDir, `webhook-${receiverKey}`));
    return fd === undefined ? undefined : new Bookmark(fd);
  }

  private constructor(private readonly fd: number) {}

  /** Undefined until it is first moved. */
  get seq(): number | undefined {
    const buffer = Buffer.alloc(WIDTH);
    const text = buffer.toString("latin1", 0, readSync(this.fd, buffer, 0, WIDTH, 0)).trim();
    return /^\d+$/.test(text) ? Number(text) : undefined;
  }

  moveTo(seq: number): void {
    writeSync(this.fd, `${seq}\n`.padStart(WIDTH), 0);
  }

  release(): void {
    closeSync(this.fd);
  }
}
