import type { Stats } from "node:fs";
import { basename, relative } from "node:path";
import { sha256Hex } from "../../base/hash.ts";
import type { FileEntry } from "../../contract/files.ts";

/** A file's ETag. It comes from the inode, so that a large file need not be read for it. */
export function getEtag({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  const hash = sha256Hex([ino, size, mtimeMs, ctimeMs].join());
  return `"${hash.slice(0, 24)}"`;
}

/** Describes what is at `path`, which is inside the session's folder `dir`. */
export function describeEntry(dir: string, path: string, stats: Stats): FileEntry {
  const entry = {
    name: basename(path),
    path: relative(dir, path),
    type: getType(stats),
    modified_at: stats.mtime.toISOString(),
  };
  return stats.isFile() ? { ...entry, bytes: stats.size, etag: getEtag(stats) } : entry;
}

function getType(stats: Stats): string {
  if (stats.isFile()) return "file";
  if (stats.isDirectory()) return "folder";
  return stats.isSymbolicLink() ? "link" : "other";
}
