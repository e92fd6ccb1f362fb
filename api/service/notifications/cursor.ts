import { closeSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { lockFile } from "../../store/file-lock.ts";

/** The number is padded to this, so that one write in place always replaces all of it. */
const CURSOR_BYTES = 16;

/**
 * How far one receiver has been sent one session's events. The file is also a lock, so that two
 * servers never send the same event. It is not synced: after a power cut it can only be behind,
 * which repeats an event and loses none.
 */
export class DeliveryCursor {
  /** Runs `work` with the cursor in a session's or a schedule's folder, unless another server holds it. */
  static async use(
    folder: string,
    receiverKey: string,
    work: (cursor: DeliveryCursor) => Promise<void>,
  ): Promise<"done" | "locked"> {
    const fd = lockFile(join(folder, `webhook-${receiverKey}`));
    if (fd === undefined) return "locked";

    try {
      await work(new DeliveryCursor(fd));
      return "done";
    } finally {
      closeSync(fd);
    }
  }

  private constructor(private readonly fd: number) {}

  /** Returns the last `seq` that was dealt with, or undefined before the first. */
  read(): number | undefined {
    const buffer = Buffer.alloc(CURSOR_BYTES);
    const length = readSync(this.fd, buffer, 0, CURSOR_BYTES, 0);
    const text = buffer.toString("latin1", 0, length).trim();
    return /^\d+$/.test(text) ? Number(text) : undefined;
  }

  write(seq: number): void {
    writeSync(this.fd, `${seq}\n`.padStart(CURSOR_BYTES), 0);
  }
}
