import { closeSync, openSync, readSync } from "node:fs";
import { Failure } from "./failure.ts";
import { decodeText, errnoOf, LIMITS, messageOf } from "./local.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** Reads in pieces, so that a pipe such as `<(…)` works and an endless file is refused. */
export function readUserFile(path: string, what: string, limit: number): Buffer {
  const chunks: Buffer[] = [];
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    for (let total = 0; total <= limit; ) {
      const chunk = Buffer.allocUnsafe(65_536);
      const size = readSync(fd, chunk);
      if (size === 0) return Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, size));
      total += size;
    }
  } catch (error) {
    throw new Failure(
      `Cannot read ${what}, ${path}: ${CAUSES[errnoOf(error) ?? ""] ?? messageOf(error)}.`,
    );
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  throw new Failure(`Cannot use ${what}, ${path}: it is over ${sizeInWords(limit)}.`);
}

export function readTextFile(path: string, what: string): string {
  return decodeText(readUserFile(path, what, LIMITS.json_body_bytes));
}

export function sizeInWords(bytes: number): string {
  if (bytes % 2 ** 20 === 0) return `${bytes / 2 ** 20} MiB`;
  return bytes % 1e6 === 0 ? `${bytes / 1e6} MB` : `${bytes / 1024} KiB`;
}
