import { resolve } from "node:path";
import { isKnown, type Touch, UNKNOWN } from "../act.ts";
import type { Disk } from "../disk.ts";
import type { FileUse } from "./file-uses.ts";

const NO_FILE = /^\/dev\/(null|zero|tty|u?random|std(in|out|err)|fd\/\d+)$/;
const MAX_PATH_CHARS = 4096;

/** Resolves the files that a command names against each folder that it may run in. */
export function touchesOf(uses: FileUse[], dirs: readonly string[], disk: Disk, globs: ReadonlySet<string>): Touch[] {
  return uses.flatMap(({ name, entries, ...kind }) => {
    if (name === "" || name.length > MAX_PATH_CHARS || NO_FILE.test(name)) return [];
    const rooted = name.startsWith("/") || name.startsWith(UNKNOWN);
    return (rooted ? [name] : dirs.map((dir) => `${dir}/${name}`)).flatMap((full): Touch[] => {
      if (!full.startsWith("/")) return [{ ...kind, path: full, real: full }];
      const spelt = globs.has(name) && isKnown(full) ? [full, ...disk.glob(full)] : [full];
      const isFolder = (path: string): boolean => path.endsWith("/") || disk.kind(disk.real(path)) === "folder";
      return spelt
        .flatMap((path) => (entries && isFolder(path) ? entries.map((entry) => `${path}/${entry}`) : [path]))
        .map((path) => ({ ...kind, path: resolve(path), real: kind.removes ? disk.realName(path) : disk.real(path) }));
    });
  });
}
