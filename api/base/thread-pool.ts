import { access } from "node:fs";

/** A sync holds a thread for as long as the disk takes, and Node has only four. */
const THREADS = 32;

/**
 * Gives Node enough threads for many sessions to wait on the disk at once, unless the user has
 * chosen a number. Call it before any asynchronous work on files, which fixes the number.
 */
export function widenThreadPool(): void {
  if (process.env.UV_THREADPOOL_SIZE !== undefined) return;

  // The variable is read when the first job is queued. No child process is to inherit it.
  process.env.UV_THREADPOOL_SIZE = String(THREADS);
  access("/", () => undefined);
  delete process.env.UV_THREADPOOL_SIZE;
}
