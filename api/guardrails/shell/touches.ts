import { basename, resolve } from "node:path";
import { isKnown, type Touch, UNKNOWN } from "../act.ts";
import type { Disk } from "../disk.ts";
import type { FileUse } from "./file-uses.ts";

const NO_FILE = /^\/dev\/(null|zero|tty|u?random|std(in|out|err)|fd\/\d+)$/;
const MAX_PATH_CHARS = 4096;

function fullPaths(name: string, dirs: readonly string[]): string[] {
  return name.startsWith("/") || name.startsWith(UNKNOWN)
    ? [name]
    : dirs.map((dir) => `${dir}/${name}`);
}

/** Resolves the files that a command names against each folder that it may run in. */
export function touchesOf(
  uses: FileUse[],
  dirs: readonly string[],
  disk: Disk,
  globs: ReadonlySet<string>,
): Touch[] {
  const matched = (name: string): string[] =>
    globs.has(name) && isKnown(name)
      ? fullPaths(name, dirs)
          .filter(isKnown)
          .flatMap((full) => disk.glob(full))
      : [];
  return uses.flatMap(({ name, sources, ...kind }) => {
    if (name === "" || name.length > MAX_PATH_CHARS || NO_FILE.test(name)) return [];
    const entries = sources
      ?.flatMap((source) => [source, ...matched(source)])
      .map((source) => basename(source));
    const takesLink = kind.removes || kind.displaces === "move";
    return fullPaths(name, dirs).flatMap((full): Touch[] => {
      if (!full.startsWith("/")) return [{ ...kind, path: full, real: full }];
      const spelt = globs.has(name) && isKnown(full) ? [full, ...disk.glob(full)] : [full];
      const isFolder = (path: string): boolean =>
        path.endsWith("/") || disk.kind(disk.real(path)) === "folder";
      return spelt
        .flatMap((path) =>
          entries && isFolder(path) ? entries.map((entry) => `${path}/${entry}`) : [path],
        )
        .map((path) => ({
          ...kind,
          path: resolve(path),
          real: takesLink ? disk.realName(path) : disk.real(path),
        }));
    });
  });
}
