import { closeSync, constants, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { Refusal } from "../contract/refusal.ts";

/** Takes an OS lock on a file and returns its descriptor; closing that, or dying, frees the lock. */
export function lockFile(path: string, { shared = false } = {}): number | undefined {
  const fd = openSync(path, shared ? "r" : constants.O_RDWR | constants.O_CREAT, 0o600);
  if (tryLock(fd, { shared })) return fd;
  closeSync(fd);
  return undefined;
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
