// How many files and sockets this process may have open. Only Linux says; elsewhere the limit is
// taken to be endless.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { hasErrorCode } from "./errors.ts";

const LIMITS_FILE = "/proc/self/limits";
const OPEN_FILES = "/proc/self/fd";
/** The limit can be changed while a process runs. */
const REREAD_MS = 1000;

let known = { limit: Infinity, readAt: -Infinity };

/** Whether an error says that the process, or the whole system, can open no more. */
export function isOutOfDescriptors(error: unknown): boolean {
  return hasErrorCode(error, "EMFILE", "ENFILE");
}

/** Returns this process's `ulimit -n`. */
export function getDescriptorLimit(): number {
  const now = performance.now();
  if (now - known.readAt < REREAD_MS || !existsSync(LIMITS_FILE)) return known.limit;

  try {
    const soft = readFileSync(LIMITS_FILE, "latin1").match(/^Max open files +(\d+)/m)?.[1];
    known = { limit: Number(soft ?? Infinity), readAt: now };
  } catch (error) {
    if (!isOutOfDescriptors(error)) throw error;
  }
  return known.limit;
}

/** Whether more than three quarters of the limit are in use. */
export function isShortOfDescriptors(): boolean {
  const limit = getDescriptorLimit();
  if (limit === Infinity) return false;

  try {
    // Since Linux 6.2, the folder's size is the count. Listing it takes far longer.
    const count = statSync(OPEN_FILES).size || readdirSync(OPEN_FILES).length;
    return count > limit * 0.75;
  } catch (error) {
    if (isOutOfDescriptors(error)) return true;
    throw error;
  }
}
