import { basename, resolve } from "node:path";
import { type FileAccess, isKnown, UNKNOWN } from "../action.ts";
import type { Disk } from "../disk.ts";
import type { FileUse } from "./file-uses.ts";

const NO_FILE = /^\/dev\/(null|zero|tty|u?random|std(in|out|err)|fd\/\d+)$/;
const MAX_PATH_CHARS = 4096;

/** Resolves the files that a command names against each folder that it may run in. */
export function resolveFiles(
  uses: FileUse[],
  dirs: readonly string[],
  disk: Disk,
  globs: ReadonlySet<string> = new Set(),
): FileAccess[] {
  const findMatches = (name: string, path: string): string[] =>
    globs.has(name) && isKnown(path) ? disk.glob(path) : [];
  const withMatches = (name: string): string[] => [
    name,
    ...getFullPaths(name, dirs).flatMap((path) => findMatches(name, path)),
  ];

  return uses.flatMap(({ name, sources, ...use }) => {
    if (name === "" || name.length > MAX_PATH_CHARS || NO_FILE.test(name)) return [];

    const copiedNames = sources?.flatMap(withMatches).map((source) => basename(source));
    const actsOnLink = use.removes || use.displaces === "move";

    return getFullPaths(name, dirs).flatMap((full): FileAccess[] => {
      if (!full.startsWith("/")) return [{ ...use, path: full, real: full }];

      const targets = [full, ...findMatches(name, full)];
      const paths = targets.flatMap((target) => getDestinations(target, copiedNames, disk));
      return paths.map((path) => ({
        ...use,
        path: resolve(path),
        real: actsOnLink ? disk.realEntry(path) : disk.real(path),
      }));
    });
  });
}

function getFullPaths(name: string, dirs: readonly string[]): string[] {
  if (name.startsWith("/") || name.startsWith(UNKNOWN)) return [name];
  return dirs.map((dir) => `${dir}/${name}`);
}

/** A copy into a folder writes each source's name inside it. */
function getDestinations(target: string, names: string[] | undefined, disk: Disk): string[] {
  if (!names) return [target];

  const isFolder = target.endsWith("/") || disk.isFolder(target);
  return isFolder ? names.map((name) => `${target}/${name}`) : [target];
}
