import { closeSync, constants, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock, unlock } from "fs-native-extensions";
import { Refusal } from "../contract/refusal.ts";

/** Takes an OS lock on a file and returns its descriptor; closing that, or dying, frees the lock. */
export function lockFile(path: string, { shared = false } = {}): number | undefined {
  const fd = openSync(path, shared ? "r" : constants.O_RDWR | constants.O_CREAT, 0o600);
  if (tryLock(fd, { shared })) return fd;
  closeSync(fd);
  return undefined;
}

export type Release = () => void;

/** A file that has been open for longer may have been deleted or replaced, and is opened again. */
const KEPT_OPEN_MS = 100;

/** An OS lock whose file stays open while it is taken often. The file is made if it is missing. */
export class KeptLock {
  private fd?: number;
  private openedAt = 0;
  /** The kernel sees one descriptor, so this process's own holders are counted here. */
  private holders = 0;
  private isShared = false;

  constructor(private readonly path: string) {}

  /** Returns nothing while anyone, in any process, holds the lock in a way that rules this out. */
  tryTake({ shared = false } = {}): Release | undefined {
    const isFree = this.holders > 0 ? shared && this.isShared : tryLock(this.open(), { shared });
    if (!isFree) return undefined;

    this.holders++;
    this.isShared = shared;
    return () => {
      this.holders--;
      if (this.holders === 0 && this.fd !== undefined) unlock(this.fd);
    };
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  private open(): number {
    const now = performance.now();
    if (this.fd !== undefined && now - this.openedAt < KEPT_OPEN_MS) return this.fd;

    this.close();
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    this.fd = openSync(this.path, "a+", 0o600);
    this.openedAt = now;
    return this.fd;
  }
}

/** Runs `work` while no other caller, in any process, holds the same lock. */
export async function withLock<T>(
  path: string,
  work: () => T | Promise<T>,
  timeoutMs = 30_000,
): Promise<T> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const deadline = Date.now() + timeoutMs;
  for (let pause = 1; Date.now() < deadline; pause = Math.min(pause * 2, 50)) {
    const fd = lockFile(path);
    if (fd === undefined) {
      await sleep(pause);
      continue;
    }
    try {
      return await work();
    } finally {
      closeSync(fd);
    }
  }
  throw new Refusal("unavailable", `Another chi process has held ${path} for too long. Try again.`);
}
