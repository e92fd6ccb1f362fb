// Writing files so that a crash leaves either the old content or the new.
import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { isOutOfDescriptors } from "../base/descriptors.ts";
import { errnoOf, hasErrorCode, messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { withLock } from "./file-lock.ts";

const fsyncAsync = promisify(fsync);

/** Makes a new or renamed file, or a folder's list of names, survive a power cut. */
export function syncPath(path: string): void {
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** As `syncPath`, while the process goes on with other work. */
export async function syncPathAsync(path: string): Promise<void> {
  // Each trip to another thread costs about as much as a sync on a fast disk, so only that takes one.
  const fd = openSync(path, "r");
  await fsyncAsync(fd).finally(() => closeSync(fd));
}

/** Replaces a file in one step. Without `sync`, it is safe against a crash but not a power cut. */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  { sync = true, mode = 0o600 } = {},
): void {
  const tempPath = `${path}.${randomUUID()}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(tempPath, content, { mode });
    if (sync) syncPath(tempPath);

    renameSync(tempPath, path);
    if (sync) syncPath(dirname(path));
  } catch (error) {
    rmSync(tempPath, { force: true });
    throw storageError(error);
  }
}

/** As `replaceFile` with its syncs, which hold up no other session or request. */
export async function replaceFileAsync(
  path: string,
  content: string | Uint8Array,
  { mode = 0o600 } = {},
): Promise<void> {
  const tempPath = `${path}.${randomUUID()}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(tempPath, content, { mode });
    await syncPathAsync(tempPath);

    renameSync(tempPath, path);
    await syncPathAsync(dirname(path));
  } catch (error) {
    rmSync(tempPath, { force: true });
    throw storageError(error);
  }
}

/**
 * Replaces a private file with what `content` returns. That runs under a lock, so two updates at
 * once both count.
 */
export function updateFile(path: string, content: () => string | Uint8Array): Promise<void> {
  return withLock(`${path}.lock`, () => {
    // Through a symlink, as a dotfiles folder makes, the file behind it is the one to replace.
    const target = existsSync(path) ? realpathSync(path) : path;
    return replaceFileAsync(target, content());
  });
}

/** A file's text, or undefined when there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    // An error takes ten times as long to make as this look does, and many files are usually absent.
    if (!statSync(path, { throwIfNoEntry: false })) return undefined;
    return readFileSync(path, "utf8");
  } catch (error) {
    if (hasErrorCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

export function isDiskFull(error: unknown): boolean {
  return hasErrorCode(error, "ENOSPC", "EDQUOT", "EFBIG");
}

/** Whether an error comes from the machine's state at this moment, and says nothing of the work. */
export function isPassingFault(error: unknown): boolean {
  const explained = storageError(error);
  if (!(explained instanceof Refusal)) return isOutOfDescriptors(error);
  return explained.code === "unavailable" || explained.code === "storage_full";
}

/** Turns a disk's error into a refusal that names the cause, and returns any other unchanged. */
export function storageError(error: unknown): unknown {
  if (errnoOf(error) === "EIO") {
    const detail = `The disk that holds chi's state failed (${messageOf(error)}). Try again.`;
    return new Refusal("unavailable", detail);
  }
  if (errnoOf(error) === "EROFS") {
    const detail = "chi's state folder is read-only. Sessions can be read, but not changed.";
    return new Refusal("unavailable", detail);
  }
  if (!isDiskFull(error)) return error;

  return new Refusal(
    "storage_full",
    "The disk that holds chi's state is full. Free some space, then try again.",
  );
}
