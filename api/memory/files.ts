// Reads for files and folders that need not exist. None of them creates anything.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { decodeHandWrittenText } from "../base/text-file.ts";

/** Whether the path is a file, or a link to one. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** A file's bytes, or undefined when the path is no file. */
export function readBytes(path: string): Buffer | undefined {
  return isFile(path) ? readFileSync(path) : undefined;
}

/** A file's text with LF line ends, or undefined. To save an edit of it, use `rewriteText`. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decodeHandWrittenText(bytes);
}

/** The sorted names in a folder. A path that is no folder has none. */
export function namesIn(folder: string): string[] {
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  return isFolder ? readdirSync(folder).sort() : [];
}

/** The absolute path, with its links resolved if it exists. */
export function getRealPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}
