import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { pathsFor } from "../config/paths.ts";
import { errnoOf } from "../contract/refusal.ts";
import { blobPath } from "../store/blobs.ts";
import type { ToolContext } from "../tools/tool.ts";

type Place = Pick<ToolContext, "dir" | "env"> & { sessionDir?: string };

/** A forked or imported history names long outputs by their paths in the original session, which may be gone. */
function ownCopy(path: string, sessionDir: string | undefined): string {
  const id = /\/sessions\/[0-9a-f-]{36}\/blobs\/([0-9a-f]{64})$/.exec(path)?.[1];
  const own = id && sessionDir && blobPath(sessionDir, id);
  return own && existsSync(own) ? own : path;
}

/** The absolute path that a model's path stands for. Guardrails and the tool both use this one. */
export function toolPath(path: string | undefined, { dir, env, sessionDir }: Place): string {
  if (path?.includes("\0"))
    throw new Error("A path cannot hold a NUL character. Give it again without one.");
  return ownCopy(
    resolve(dir, path?.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => pathsFor(env).home) ?? "."),
    sessionDir,
  );
}

/** A path as it is shown: relative when it is inside the session's folder, and quoted when it would break a line. */
export function shownPath(path: string, dir: string): string {
  const inside = relative(dir, path);
  const shown =
    /^\.\.(\/|$)/.test(inside) || isAbsolute(inside)
      ? path
      : inside.replace(/^(~|\$\{?HOME)/, "./$1") || ".";
  return /\p{Cc}/u.test(shown) ? JSON.stringify(shown) : shown;
}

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

/** Runs `work`, and turns a system error into a sentence about `path` that says what to do. */
export async function explainingErrors<T>(
  path: string,
  { dir }: Pick<ToolContext, "dir">,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const advice = ADVICE[errnoOf(error) ?? ""];
    // Small models guess at absolute paths.
    const hint =
      errnoOf(error) === "ENOENT" && !path.startsWith(`${dir}/`) ? ` You work in ${dir}.` : "";
    throw advice ? new Error(`${path.slice(0, 300)} ${advice}${hint}`, { cause: error }) : error;
  }
}
