// The rules for paths that a model gives and is shown. Tools reach them through `Workspace`.
import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { errnoOf } from "../base/errors.ts";
import { blobPath } from "../store/blobs.ts";

const HOME_PREFIX = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const BLOB_PATH = /\/sessions\/[0-9a-f-]{36}\/blobs\/([0-9a-f]{64})$/;
const MAX_PATH_CHARS_IN_ERROR = 300;

/** Makes a path absolute, taking a leading `~` or `$HOME` for the home folder. */
export function expandPath(path: string, from: string, getHome: () => string): string {
  if (path.includes("\0")) {
    throw new Error("A path cannot hold a NUL character. Give it again without one.");
  }

  return resolve(from, path.replace(HOME_PREFIX, getHome));
}

/**
 * The session's own copy of the blob at `path`, if it has one. A forked or imported history names
 * long outputs by their paths in the original session, which may be gone.
 */
export function findOwnBlob(path: string, sessionDir: string): string | undefined {
  const id = BLOB_PATH.exec(path)?.[1];
  if (!id) return undefined;

  const ownCopy = blobPath(sessionDir, id);
  return existsSync(ownCopy) ? ownCopy : undefined;
}

/** A path to show: relative when it is inside `dir`, and quoted when it would break a line. */
export function formatPath(path: string, dir: string): string {
  const shown = findRelativePath(path, dir) ?? path;
  return /\p{Cc}/u.test(shown) ? JSON.stringify(shown) : shown;
}

function findRelativePath(path: string, dir: string): string | undefined {
  const inside = relative(dir, path);
  if (inside === "") return ".";
  if (/^\.\.(\/|$)/.test(inside) || isAbsolute(inside)) return undefined;

  // Given back as it is, such a name would be taken for the home folder.
  return inside.replace(/^(~|\$\{?HOME)/, "./$1");
}

/** By system error code, the rest of a sentence that starts with a path. */
const ADVICE: Readonly<Record<string, string>> = {
  ENOENT: "does not exist. Check the path.",
  ENOTDIR: "has a file where a folder should be. Check the path.",
  EEXIST: "has a file where a folder should be. Check the path.",
  EISDIR: "is a folder. Name a file.",
  EACCES: "is closed to this user (permission denied). Use another path, or tell the user.",
  EPERM: "is closed to this user (not permitted). Use another path, or tell the user.",
  EROFS: "is on a read-only disk. Use another path.",
  ELOOP: "is a loop of symbolic links. Look at it with ls -l.",
  ENAMETOOLONG: "is too long a name. Use a shorter one.",
  ETXTBSY: "is a running program. Stop it first.",
  ENOSPC: "was not changed: the disk is full. Free some space, then try again.",
  EDQUOT: "was not changed: the disk quota is used up. Free some space, then try again.",
  EFBIG: "was not changed: it would be larger than this system allows. Write less.",
};

/** A system error as a sentence about `path` that says what to do. Other errors are unchanged. */
export function explainFileError(error: unknown, path: string, dir: string): unknown {
  const code = errnoOf(error);
  const advice = ADVICE[code ?? ""];
  if (!advice) return error;

  // Small models guess at absolute paths.
  const isGuess = code === "ENOENT" && !path.startsWith(`${dir}/`);
  const hint = isGuess ? ` You work in ${dir}.` : "";
  return new Error(`${path.slice(0, MAX_PATH_CHARS_IN_ERROR)} ${advice}${hint}`, { cause: error });
}
