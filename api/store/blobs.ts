// A session's images, attachments and long outputs, each stored once under its SHA-256.
import { createHash } from "node:crypto";
import {
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
} from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../base/hash.ts";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, replaceFileAsync } from "./durable.ts";

export function blobFolder(sessionDir: string): string {
  return join(sessionDir, "blobs");
}

export function blobId(content: string | Uint8Array): string {
  return sha256Hex(content);
}

/** The hash of a stored blob's content, which may be too large to hold in memory. */
export function hashBlob(sessionDir: string, id: string): string {
  const hash = createHash("sha256");
  const buffer = Buffer.allocUnsafe(256 * 1024);

  const fd = openSync(blobPath(sessionDir, id), "r");
  try {
    for (let size = readSync(fd, buffer); size > 0; size = readSync(fd, buffer)) {
      hash.update(buffer.subarray(0, size));
    }
  } finally {
    closeSync(fd);
  }
  return hash.digest("hex");
}

export function isBlobId(id: string): boolean {
  return /^[0-9a-f]{64}$/.test(id);
}

/** Where a session keeps the blob with this id. Refuses an id that could be a path. */
export function blobPath(sessionDir: string, id: string): string {
  if (!isBlobId(id)) throw new Refusal("not_found", "That is not the id of an image or an output.");
  return join(blobFolder(sessionDir), id);
}

/** Stores content under its hash, and returns that id. */
export async function putBlob(sessionDir: string, content: string | Uint8Array): Promise<string> {
  const id = blobId(content);
  const path = blobPath(sessionDir, id);

  if (!existsSync(path)) await replaceFileAsync(path, content);
  return id;
}

/** As `putBlob`, in the middle of a decision that nothing may interrupt. It holds up the process. */
export function putBlobSync(sessionDir: string, content: string | Uint8Array): string {
  const id = blobId(content);
  const path = blobPath(sessionDir, id);

  if (!existsSync(path)) replaceFile(path, content);
  return id;
}

/** Gives a new session the same blobs. They never change, so hard links are enough. */
export function shareBlobs(fromSessionDir: string, toSessionDir: string): void {
  const source = blobFolder(fromSessionDir);
  if (!existsSync(source)) return;

  const target = blobFolder(toSessionDir);
  mkdirSync(target, { mode: 0o700 });

  const finished = readdirSync(source).filter((name) => !name.endsWith(".tmp"));
  for (const name of finished) linkSync(join(source, name), join(target, name));
}
