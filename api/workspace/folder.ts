// Which folders a session can work in, and which it may.
import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { hasErrorCode, messageOf } from "../base/errors.ts";
import { fromHome } from "../config/paths.ts";
import type { ConfigSource } from "../config/source.ts";
import { Refusal } from "../contract/refusal.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import type { Worktree } from "../contract/worktrees.ts";
import { findRecord, getCheckoutFolder } from "./worktrees/record.ts";

/** Returns why a session cannot work in this folder, or undefined if it can. */
export function folderProblem(dir: string): string | undefined {
  if (!isAbsolute(dir)) {
    return `"${dir}" is not an absolute path. Give the folder's full path on the server's machine.`;
  }

  try {
    return statSync(dir).isDirectory() ? undefined : `${dir} is not a folder.`;
  } catch (error) {
    if (hasErrorCode(error, "ENOENT", "ENOTDIR")) {
      return `The folder ${dir} does not exist on the server's machine.`;
    }
    return `Cannot use the folder: ${messageOf(error)}`;
  }
}

/** Throws `bad_dir` unless a session can work in this folder. */
export function checkFolder(dir: string): void {
  const problem = folderProblem(dir);
  if (problem) throw new Refusal("bad_dir", problem);
}

/** As `folderProblem`, for a session's own folder, which its schedule may have removed. */
export function sessionFolderProblem(
  dir: string,
  { schedule, worktree }: Pick<SessionSetup, "schedule" | "worktree">,
): string | undefined {
  const problem = folderProblem(dir);
  if (!problem || !schedule || !worktree) return problem;

  const cause = `The schedule ${schedule.name} removes an earlier run's worktree that holds no work.`;
  return `${problem} ${cause} Use its latest run, or a new session.`;
}

/** Throws `bad_dir` unless a session's folder is still there. */
export function checkSessionFolder(dir: string, setup: SessionSetup): void {
  const problem = sessionFolderProblem(dir, setup);
  if (problem) throw new Refusal("bad_dir", problem);
}

/** Returns a folder's path with its links resolved. Throws `bad_dir` if it cannot be used. */
export function resolveRealFolder(dir: string): string {
  checkFolder(dir);
  return realpathSync.native(dir);
}

/** Whether `path` is `folder` or lies below it. Neither is resolved. */
export function isWithin(path: string, folder: string): boolean {
  const name = folder.endsWith("/") ? folder.slice(0, -1) : folder;
  if (!path.startsWith(name)) return false;

  return path.length === name.length || path[name.length] === "/";
}

/** Whether a session works in `folder` or below it. One in a worktree is in its repository too. */
export function isInFolder(
  { dir, worktree }: { dir: string; worktree?: Worktree },
  folder: string,
): boolean {
  return isWithin(dir, folder) || isWithin(getCheckoutFolder(dir, worktree), folder);
}

/**
 * As `resolveRealFolder`, but also refuses a folder that `server.allowed_dirs` leaves out. One in a
 * worktree of chi's counts as the same folder of its repository.
 */
export function resolveAllowedFolder(
  config: ConfigSource,
  given: string,
  worktree?: Worktree,
): string {
  const dir = resolveRealFolder(given);
  checkAllowedFolder(config, dir, worktree);
  return dir;
}

/** As `resolveAllowedFolder`, for a folder whose links are resolved. */
export function checkAllowedFolder(config: ConfigSource, dir: string, worktree?: Worktree): void {
  const roots = getAllowedRoots(config);
  if (roots.length === 0) return;

  const realRoots = roots.filter((root) => existsSync(root)).map(resolveRealFolder);
  const place = { dir, worktree: worktree ?? findRecord(config.paths, dir) };
  if (realRoots.some((root) => isInFolder(place, root))) return;

  throw new Refusal(
    "bad_dir",
    `Sessions may start only under ${roots.join(", ")} (server.allowed_dirs), not in ${dir}.`,
  );
}

/** The folders of `server.allowed_dirs`. With none, a session may start anywhere. */
export function getAllowedRoots(config: ConfigSource): string[] {
  const { allowed_dirs } = config.latest().server;
  return allowed_dirs.map((root) => fromHome(root, config.paths));
}
