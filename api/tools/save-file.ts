// Puts new content on disk so that neither a crash nor a full disk loses the old.
import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { type FileHandle, link, lstat, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { listAttrs } from "fs-native-extensions";
import { hasErrorCode, ignoreMissing, messageOf } from "../base/errors.ts";
import { replaceFileAsync } from "../store/durable.ts";
import type { HeldFolder } from "../workspace/confined-files.ts";

/** A new file in the same folder gets these from the system. */
const INHERITED_ATTRIBUTES = ["security.selinux", "com.apple.provenance"];
/** The folder is closed to us, the owner is another user, or the file is a mount point. */
const CANNOT_REPLACE = ["EACCES", "EPERM", "EROFS", "EBUSY", "EXDEV", "EINVAL", "ENOTSUP"];
const SET_ID_BITS = 0o6000;

/** A file that is open for writing, and its state when it was opened. */
export interface OpenTarget {
  folder: HeldFolder;
  name: string;
  handle: FileHandle;
  stats: Stats;
}

/** Creates a file. Returns false, and changes nothing, if one of that name has just appeared. */
export function createFile(folder: HeldFolder, name: string, bytes: Buffer): Promise<boolean> {
  return folder.writeDraft(bytes, undefined, async (draft) => {
    try {
      await link(draft, folder.pathTo(name));
    } catch (error) {
      if (hasErrorCode(error, "EEXIST")) return false;

      // Not every disk has links.
      await rename(draft, folder.pathTo(name));
    }
    return true;
  });
}

/** Whether nobody has replaced or written to the file since it was opened. */
export async function isStillInPlace({ folder, name, stats }: OpenTarget): Promise<boolean> {
  const now = await lstat(folder.pathTo(name)).catch(ignoreMissing);
  return now?.ino === stats.ino && now.mtimeMs === stats.mtimeMs && now.size === stats.size;
}

/**
 * Gives a file new content. Returns false, and changes nothing, if someone else has just saved it.
 *
 * A rename is atomic, so it is used unless it would lose something: another hard link, the owner,
 * an ACL or another extended attribute.
 */
export async function saveFile(
  target: OpenTarget,
  before: Buffer,
  after: Buffer,
  sessionDir: string,
): Promise<boolean> {
  if (after.equals(before)) return true;

  if (target.stats.nlink === 1 && !(await hasOwnAttributes(target.handle))) {
    try {
      return await replaceByRename(target, after);
    } catch (error) {
      if (!hasErrorCode(error, ...CANNOT_REPLACE)) throw error;
    }
  }

  return overwriteInPlace(target, before, after, sessionDir);
}

async function hasOwnAttributes(handle: FileHandle): Promise<boolean> {
  try {
    const names = await listAttrs(handle.fd);
    return names.some((name) => !INHERITED_ATTRIBUTES.includes(name));
  } catch (error) {
    if (hasErrorCode(error, "ENOTSUP", "ENOSYS")) return false;
    throw error;
  }
}

function replaceByRename(target: OpenTarget, bytes: Buffer): Promise<boolean> {
  const { folder, name, stats } = target;

  return folder.writeDraft(bytes, stats, async (draft) => {
    // An editor takes no lock, and may have saved while the draft was being synced.
    if (!(await isStillInPlace(target))) return false;

    await rename(draft, folder.pathTo(name));
    return true;
  });
}

/** A copy of the old content is kept until the new is on disk, in case of a crash in between. */
async function overwriteInPlace(
  target: OpenTarget,
  before: Buffer,
  after: Buffer,
  sessionDir: string,
): Promise<boolean> {
  const { handle, stats } = target;
  const backup = join(sessionDir, "backups", randomUUID());
  await replaceFileAsync(backup, before);

  if (!(await isStillInPlace(target))) {
    await rm(backup);
    return false;
  }

  try {
    // Growing comes first: a full disk then fails before any old byte is touched.
    await writeFrom(handle, after, before.length);
    await writeFrom(handle, after.subarray(0, before.length), 0);
    await handle.truncate(after.length);
    await handle.datasync();
  } catch (error) {
    await restore(target, before, backup);
    throw error;
  }
  await rm(backup);

  // Writing clears the set-id bits.
  const isOwn = stats.uid === process.getuid?.();
  if (isOwn && stats.mode & SET_ID_BITS) await handle.chmod(stats.mode & 0o7777);
  return true;
}

async function restore(target: OpenTarget, before: Buffer, backup: string): Promise<void> {
  try {
    await target.handle.truncate(before.length);
    await writeFrom(target.handle, before, 0);
  } catch (error) {
    const path = join(target.folder.realPath, target.name);
    const advice = `Copy its old content back from ${backup}.`;
    throw new Error(`${path} may be damaged (${messageOf(error)}). ${advice}`);
  }

  await rm(backup);
}

/** Writes the part of `bytes` from `start` on, at the same place in the file. */
async function writeFrom(handle: FileHandle, bytes: Buffer, start: number): Promise<void> {
  let position = start;
  while (position < bytes.length) {
    const { bytesWritten } = await handle.write(bytes, position, bytes.length - position, position);
    position += bytesWritten;
  }
}
