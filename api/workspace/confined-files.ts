// Reaching files for someone who may not reach them all.
//
// A link can be swapped in between the check of a path and its use. So a path is resolved once and
// judged, its folder is opened and proved to be the one that was judged, and all further work
// starts from that open folder and follows no link.
//
// Node has no openat(2), and `/proc/self/fd` stands in for it. Without `/proc`, as on macOS, the
// same checks are made by name: they stop any link that is there, but not one swapped in later.
import { randomUUID } from "node:crypto";
import { constants, type Dirent, existsSync, type Stats } from "node:fs";
import {
  type FileHandle,
  lstat,
  mkdir,
  open,
  readdir,
  readlink,
  realpath,
  rm,
  rmdir,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import { hasErrorCode, ignoreMissing, messageOf } from "../base/errors.ts";
import { requireRegular } from "../base/regular-file.ts";

/** Throws if the caller may not use this path. It has no links in it, and may not exist. */
export type PathJudge = (realPath: string) => void | Promise<void>;

export interface ConfinedFile {
  handle: FileHandle;
  stats: Stats;
  realPath: string;
}

const DESCRIPTORS = "/proc/self/fd";
const HAS_PROC = process.platform === "linux" && existsSync(DESCRIPTORS);

/** Linux's O_PATH, which holds a folder that may be entered but not listed. */
const HOLD_ONLY = HAS_PROC ? 0o10000000 : constants.O_RDONLY;
const FOLDER_FLAGS = HOLD_ONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW;

/** A path on which a link appeared, or a folder moved, after it was judged. */
export class PathChangedError extends Error {
  constructor(path: string) {
    super(`${path} changed while it was being opened. Try again.`);
  }
}

/** A folder, pipe, socket or device where a file was wanted. */
export class NotAFileError extends Error {}

/** An open folder. Whatever becomes of its path, its methods work in the folder that was opened. */
export class HeldFolder {
  private constructor(
    private readonly handle: FileHandle,
    readonly realPath: string,
  ) {}

  /** Opens the folder at a path with no links in it. Throws if the path has come to have one. */
  static async open(realPath: string): Promise<HeldFolder> {
    const handle = await open(realPath, FOLDER_FLAGS);
    try {
      const reached = await (HAS_PROC
        ? readlink(`${DESCRIPTORS}/${handle.fd}`)
        : realpath(realPath));
      if (reached !== realPath) throw new PathChangedError(realPath);

      return new HeldFolder(handle, realPath);
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  /**
   * A path to one entry, good until the folder is closed and in this process only. Give it only to
   * calls that follow no link at its end: lstat, link, rename, rm, mkdir, or an open with "wx".
   */
  pathTo(name: string): string {
    return `${HAS_PROC ? `${DESCRIPTORS}/${this.handle.fd}` : this.realPath}/${name}`;
  }

  list(): Promise<Dirent[]> {
    return readdir(this.pathTo("."), { withFileTypes: true });
  }

  /** Opens a folder in this one. A link is not followed. */
  async openFolder(name: string): Promise<HeldFolder> {
    return new HeldFolder(await open(this.pathTo(name), FOLDER_FLAGS), join(this.realPath, name));
  }

  /** Opens a regular file in this folder. A link is not followed. The caller closes the handle. */
  async openFile(name: string, flags = constants.O_RDONLY): Promise<ConfinedFile> {
    const realPath = join(this.realPath, name);

    // Opening a device can have effects, so its kind is looked at first.
    const entry = await lstat(this.pathTo(name));
    if (entry.isSymbolicLink()) throw new PathChangedError(realPath);
    requireFile(realPath, entry);

    const handle = await open(
      this.pathTo(name),
      flags | constants.O_NOFOLLOW | constants.O_NONBLOCK,
    );
    try {
      const stats = await handle.stat();
      requireFile(realPath, stats);
      return { handle, stats, realPath };
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  /**
   * Writes a whole file under a temporary name, and calls `publish` to put it in place, as with
   * `rename(draft, folder.pathTo(name))`. It gets the owner and mode of `like`. No draft is left.
   */
  async writeDraft<T>(
    content: Uint8Array | AsyncIterable<Uint8Array>,
    like: Pick<Stats, "uid" | "gid" | "mode"> | undefined,
    publish: (draftPath: string, draft: FileHandle) => Promise<T>,
  ): Promise<T> {
    const draftPath = this.pathTo(`.chi-${randomUUID()}.tmp`);
    const draft = await open(draftPath, "wx", like ? 0o600 : 0o666);
    try {
      await writeFile(draft, content);

      if (like) {
        // In this order, because a change of owner clears the set-id bits.
        await draft.chown(like.uid, like.gid);
        await draft.chmod(like.mode & 0o7777);
      }

      await draft.datasync();
      return await publish(draftPath, draft);
    } finally {
      await draft.close();
      await rm(draftPath, { force: true });
    }
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}

function requireFile(path: string, stats: Stats): void {
  try {
    requireRegular(path, stats);
  } catch (error) {
    throw new NotAFileError(messageOf(error));
  }
}

/** Where an absolute path leads, also when it, or the target of a link on it, does not exist. */
export async function resolveLinks(path: string): Promise<string> {
  const real = await realpath(path).catch(ignoreDeadEnd);
  if (real !== undefined) return real;

  const folder = await resolveLinks(dirname(path));
  const entry = join(folder, basename(path));
  const target = await readlink(entry).catch(ignoreDeadEnd);
  if (target === undefined) return entry;

  const next = isAbsolute(target) ? target : `${folder}/${target}`;
  if (!next.split("/").includes("..")) return resolveLinks(next);

  // Only the system can follow `..`, so a target with one must lead to a folder that exists.
  return resolveLinks(join(await realpath(dirname(next)), basename(next)));
}

/** Opening the path reports these, once it has been judged. EINVAL means that it is no link. */
function ignoreDeadEnd(error: unknown): undefined {
  if (!hasErrorCode(error, "ENOENT", "ENOTDIR", "EACCES", "EINVAL")) throw error;
  return undefined;
}

async function resolveAndJudge(path: string, judge: PathJudge): Promise<string> {
  const realPath = await resolveLinks(path);
  await judge(realPath);
  return realPath;
}

/** Opens the folder that `path` leads to, if `judge` allows it. The caller closes it. */
export async function openConfinedFolder(path: string, judge: PathJudge): Promise<HeldFolder> {
  return HeldFolder.open(await resolveAndJudge(path, judge));
}

/** Opens the regular file that `path` leads to, if `judge` allows it. The caller closes it. */
export async function openConfinedFile(
  path: string,
  judge: PathJudge,
  flags = constants.O_RDONLY,
): Promise<ConfinedFile> {
  const realPath = await resolveAndJudge(path, judge);
  const folder = await HeldFolder.open(dirname(realPath));
  try {
    return await folder.openFile(basename(realPath), flags);
  } finally {
    await folder.close();
  }
}

/**
 * Runs `work` with the folder and the name at which a write to `path` lands, if `judge` allows it.
 * Missing folders on the way are judged and made, and are removed again if `work` fails.
 */
export async function withConfinedTarget<T>(
  path: string,
  judge: PathJudge,
  work: (folder: HeldFolder, name: string) => Promise<T>,
): Promise<T> {
  const realPath = await resolveAndJudge(path, judge);
  return withFolder(dirname(realPath), judge, (folder) => work(folder, basename(realPath)));
}

async function withFolder<T>(
  realPath: string,
  judge: PathJudge,
  work: (folder: HeldFolder) => Promise<T>,
): Promise<T> {
  const existing = await HeldFolder.open(realPath).catch(ignoreMissing);
  if (existing) return work(existing).finally(() => existing.close());

  await judge(realPath);
  return withFolder(dirname(realPath), judge, async (parent) => {
    const name = basename(realPath);
    await mkdir(parent.pathTo(name)).catch((error) => ignoreCodes(error, "EEXIST"));

    const made = await parent.openFolder(name);
    try {
      return await work(made);
    } catch (error) {
      // Another writer may have come to use the folder, or have removed it.
      await rmdir(parent.pathTo(name)).catch((failure) =>
        ignoreCodes(failure, "ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR"),
      );
      throw error;
    } finally {
      await made.close();
    }
  });
}

function ignoreCodes(error: unknown, ...codes: string[]): void {
  if (!hasErrorCode(error, ...codes)) throw error;
}
