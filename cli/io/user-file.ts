// Files that the user names on the command line. A failure to read one names it and says why.
import { closeSync, openSync, readSync } from "node:fs";
import { Failure } from "../failure.ts";
import { decodeText, errnoOf, LIMITS, messageOf } from "../local.ts";
import { formatSize } from "./output.ts";

const CHUNK_BYTES = 65_536;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/**
 * Reads a file of at most `limit` bytes. A pipe such as `<(…)` works too.
 * @param what Names the file in a failure, as in "the image".
 */
export function readUserFile(path: string, what: string, limit: number): Buffer {
  let bytes: Buffer;
  try {
    bytes = readUntilPast(path, limit);
  } catch (error) {
    throw createReadError(path, what, error);
  }

  if (bytes.length <= limit) return bytes;
  throw new Failure(`Cannot use ${what}, ${path}: it is over ${formatSize(limit)}.`);
}

/** The failure for a file that could not be read. */
export function createReadError(path: string, what: string, error: unknown): Failure {
  const cause = CAUSES[errnoOf(error) ?? ""] ?? messageOf(error);
  return new Failure(`Cannot read ${what}, ${path}: ${cause}.`);
}

/** Reads a text file that is no larger than a request may be. */
export function readTextFile(path: string, what: string): string {
  return decodeText(readUserFile(path, what, LIMITS.json_body_bytes));
}

/** Reads a file of JSON, as `readTextFile` does. */
export function readJsonFile(path: string, what: string): unknown {
  const text = readTextFile(path, what);

  try {
    return JSON.parse(text);
  } catch (error) {
    const subject = what.charAt(0).toUpperCase() + what.slice(1);
    throw new Failure(`${subject}, ${path}, is not JSON: ${messageOf(error)}`);
  }
}

/** Stops once it has more than `limit` bytes, because a file may be endless. */
function readUntilPast(path: string, limit: number): Buffer {
  const fd = openSync(path, "r");
  const chunks: Buffer[] = [];
  let total = 0;

  try {
    while (total <= limit) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const size = readSync(fd, chunk);
      if (size === 0) break;

      chunks.push(chunk.subarray(0, size));
      total += size;
    }
  } finally {
    closeSync(fd);
  }

  return Buffer.concat(chunks);
}
