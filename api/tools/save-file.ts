import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { listAttrs } from "fs-native-extensions";
import { errnoOf, messageOf } from "../base/errors.ts";

/** A new file in the same folder gets these from the system. */
const INHERITED_ATTRIBUTES = ["security.selinux", "com.apple.provenance"];
/** The folder is closed to us, the owner is another user, or the file is a mount point. */
const CANNOT_REPLACE = ["EACCES", "EPERM", "EROFS", "EBUSY", "EXDEV", "EINVAL", "ENOTSUP"];

export interface OpenFile {
  handle: FileHandle;
  stats: Stats;
  bytes: Buffer;
}

/** Writes a whole file beside `path`, hands it to `publish`, and leaves no draft behind. */
export async function viaDraft(
  path: string,
  bytes: Buffer,
  like: Stats | undefined,
  publish: (draft: string, path: string) => Promise<void>,
): Promise<void> {
  const draft = join(dirname(path), `.chi-${randomUUID()}.tmp`);
  const file = await open(draft, "wx", like ? 0o600 : 0o666);
  try {
    await file.writeFile(bytes);
    if (like) {
      // In this order, because a change of owner clears the set-id bits.
      await file.chown(like.uid, like.gid);
      await file.chmod(like.mode & 0o7777);
    }
    await file.datasync();
    await publish(draft, path);
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}

/**
 * Gives an existing file new content. A rename is atomic, so it is used unless it would lose something: another hard
 * link, the owner, an ACL or another extended attribute.
 */
export async function saveFile(
  path: string,
  file: OpenFile,
  bytes: Buffer,
  sessionDir: string,
): Promise<void> {
  if (file.stats.nlink === 1 && !(await hasOwnAttributes(file.handle))) {
    try {
      return await viaDraft(path, bytes, file.stats, rename);
    } catch (error) {
      if (!CANNOT_REPLACE.includes(errnoOf(error) ?? "")) throw error;
    }
  }
  await overwrite(path, file, bytes, sessionDir);
}

async function hasOwnAttributes(handle: FileHandle): Promise<boolean> {
  try {
    return (await listAttrs(handle.fd)).some((name) => !INHERITED_ATTRIBUTES.includes(name));
  } catch (error) {
    if (errnoOf(error) === "ENOTSUP" || errnoOf(error) === "ENOSYS") return false;
    throw error;
  }
}

async function writeFrom(handle: FileHandle, bytes: Buffer, start: number): Promise<void> {
  for (let at = start; at < bytes.length; )
    at += (await handle.write(bytes, at, bytes.length - at, at)).bytesWritten;
}

/** Writes in place. A copy of the old content is kept until the new is on disk, in case of a crash in between. */
async function overwrite(
  path: string,
  file: OpenFile,
  bytes: Buffer,
  sessionDir: string,
): Promise<void> {
  const { handle, stats, bytes: old } = file;
  const backup = join(sessionDir, "backups", randomUUID());
  await mkdir(dirname(backup), { recursive: true, mode: 0o700 });
  await viaDraft(backup, old, undefined, rename);
  try {
    // Growing comes first: a full disk then fails before any old byte is touched.
    await writeFrom(handle, bytes, old.length);
    await writeFrom(handle, bytes.subarray(0, old.length), 0);
    await handle.truncate(bytes.length);
    await handle.datasync();
  } catch (error) {
    try {
      await handle.truncate(old.length);
      await writeFrom(handle, old, 0);
    } catch (failure) {
      throw new Error(
        `${path} may be damaged (${messageOf(failure)}). Copy its old content back from ${backup}.`,
      );
    }
    await rm(backup);
    throw error;
  }
  await rm(backup);
  // Writing clears the set-id bits.
  if (stats.mode & 0o6000 && stats.uid === process.getuid?.())
    await handle.chmod(stats.mode & 0o7777);
}
