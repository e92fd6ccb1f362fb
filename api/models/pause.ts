import { setTimeout as sleep } from "node:timers/promises";

/** Waits, and throws the signal's own reason if it aborts. */
export async function pause(seconds: number, signal: AbortSignal): Promise<void> {
  await sleep(seconds * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
}
