// A copy of each file as the model last saw it, with which a refusal can say what has changed.
// The log has the hashes that decide. So copies are not synced, and one that is lost or damaged
// only makes a refusal say less.
import { cpSync, existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ignoreMissing } from "../base/errors.ts";
import { blobId } from "./blobs.ts";
import { isDiskFull } from "./durable.ts";

const MAX_COPY_BYTES = 1024 * 1024;

function getFolder(sessionDir: string): string {
  return join(sessionDir, "seen");
}

/** Keeps `bytes` in place of the last copy of the file at `path`, if there is room. */
export async function saveSeenCopy(sessionDir: string, path: string, bytes: Buffer): Promise<void> {
  if (bytes.length > MAX_COPY_BYTES) return;

  try {
    await mkdir(getFolder(sessionDir), { recursive: true, mode: 0o700 });
    await writeFile(join(getFolder(sessionDir), blobId(path)), bytes, { mode: 0o600 });
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

/** Returns the copy of the file at `path`, if it is the version with this SHA-256. */
export async function readSeenCopy(
  sessionDir: string,
  path: string,
  version: string,
): Promise<Buffer | undefined> {
  const bytes = await readFile(join(getFolder(sessionDir), blobId(path))).catch(ignoreMissing);
  return bytes && blobId(bytes) === version ? bytes : undefined;
}

/** Gives a fork the copies of the session that it came from. */
export function copySeenCopies(fromSessionDir: string, toSessionDir: string): void {
  const source = getFolder(fromSessionDir);
  if (existsSync(source)) cpSync(source, getFolder(toSessionDir), { recursive: true });
}
