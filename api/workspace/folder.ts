import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { errnoOf, messageOf } from "../base/errors.ts";
import type { ConfigSource } from "../config/source.ts";
import { Refusal } from "../contract/refusal.ts";

/** Why a session cannot work in this folder, if it cannot. */
export function folderProblem(dir: string): string | undefined {
  if (!isAbsolute(dir))
    return `"${dir}" is not an absolute path. Give the folder's full path on the server's machine.`;
  try {
    return statSync(dir).isDirectory() ? undefined : `${dir} is not a folder.`;
  } catch (error) {
    const missing = errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR";
    return missing
      ? `The folder ${dir} does not exist on the server's machine.`
      : `Cannot use the folder: ${messageOf(error)}`;
  }
}

export function checkFolder(dir: string): void {
  const problem = folderProblem(dir);
  if (problem) throw new Refusal("bad_dir", problem);
}

/** A usable folder's path with its links resolved. */
export function resolveRealFolder(dir: string): string {
  checkFolder(dir);
  return realpathSync.native(dir);
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** The real path of a folder in which a session may start. */
export function resolveAllowedFolder(config: ConfigSource, given: string): string {
  const dir = resolveRealFolder(given);
  const roots = config
    .latest()
    .server.allowed_dirs.map((root) => root.replace(/^~(?=\/|$)/, () => config.paths.home));
  if (
    roots.length === 0 ||
    roots.some((root) => existsSync(root) && isWithin(dir, resolveRealFolder(root)))
  )
    return dir;
  throw new Refusal(
    "bad_dir",
    `Sessions may start only under ${roots.join(", ")} (server.allowed_dirs), not in ${dir}.`,
  );
}
