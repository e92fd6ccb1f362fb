import { randomUUID } from "node:crypto";
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { errnoOf, Refusal } from "../contract/refusal.ts";

/** Makes a new or renamed file, or a folder's list of names, survive a power cut. */
export function syncPath(path: string): void {
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Replaces a file, so that a reader or a crash finds either the old content or the new. */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  { sync = true, mode = 0o600 } = {},
): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, content, { mode });
    if (sync) syncPath(draft);
    renameSync(draft, path);
    if (sync) syncPath(dirname(path));
  } catch (error) {
    rmSync(draft, { force: true });
    throw storageError(error);
  }
}

/** A file's text, or undefined when there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** A full disk as a refusal; any other error unchanged. */
export function storageError(error: unknown): unknown {
  if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(errnoOf(error) ?? "")) return error;
  return new Refusal(
    "storage_full",
    "The disk that holds chi's state is full. Free some space, then try again.",
  );
}
