// What chi keeps on disk about each receiver: since when it is owed events, and how far it has
// been sent each session's log.
import { closeSync, existsSync, readdirSync, readSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { ConfigSource } from "../../config/source.ts";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import { lockFile } from "../../store/file-lock.ts";

/** The number is padded to this, so that one write in place always replaces all of it. */
const CURSOR_BYTES = 16;

/**
 * How far one receiver has been sent one session's events. The file is also a lock, so that two
 * servers never send the same event. It is not synced: after a power cut it can only be behind,
 * which repeats an event and loses none.
 */
export class DeliveryCursor {
  /** Returns undefined while another server holds it. */
  static lock(sessionDir: string, receiverKey: string): DeliveryCursor | undefined {
    const fd = lockFile(join(sessionDir, `webhook-${receiverKey}`));
    return fd === undefined ? undefined : new DeliveryCursor(fd);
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

  unlock(): void {
    closeSync(this.fd);
  }
}

/** Returns the time from which a receiver is owed events: when a config first named it. */
export function loadStartTime(config: ConfigSource, receiverKey: string): string {
  const path = join(getStartTimesDir(config), receiverKey);
  const known = readIfPresent(path)?.trim();
  if (known) return known;

  // Not mtime, which a copied file may have from long ago.
  const savedAt = statSync(config.file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
  const startTime = new Date(Math.min(savedAt, Date.now())).toISOString();
  replaceFile(path, `${startTime}\n`);
  return startTime;
}

/** Forgets the receivers that have left the config, so that one which returns starts afresh. */
export function pruneStartTimes(config: ConfigSource, keptKeys: readonly string[]): void {
  const dir = getStartTimesDir(config);
  if (!existsSync(dir)) return;

  for (const name of readdirSync(dir)) {
    const isKept = keptKeys.some((key) => name.startsWith(key));
    if (!isKept) rmSync(join(dir, name), { force: true });
  }
}

function getStartTimesDir(config: ConfigSource): string {
  return join(config.paths.state, "webhooks");
}
