import { createHash } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, syncPath } from "./durable.ts";

export const blobFolder = (sessionDir: string): string => join(sessionDir, "blobs");
export const blobId = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");
export const isBlobId = (id: string): boolean => /^[0-9a-f]{64}$/.test(id);

/** Where a session keeps the blob with this id. An id is a SHA-256, so it can never be a path. */
export function blobPath(sessionDir: string, id: string): string {
  if (!isBlobId(id)) throw new Refusal("not_found", "That is not the id of an image or an output.");
  return join(blobFolder(sessionDir), id);
}

/** Stores content under its hash, and returns that id. */
export function putBlob(sessionDir: string, content: string | Uint8Array): string {
  const id = blobId(content);
  const path = blobPath(sessionDir, id);
  if (!existsSync(path)) replaceFile(path, content);
  return id;
}

/** Gives another session the same blobs. They never change, so links will do. */
export function shareBlobs(fromSessionDir: string, toSessionDir: string): void {
  const [from, to] = [blobFolder(fromSessionDir), blobFolder(toSessionDir)];
  if (!existsSync(from)) return;
  mkdirSync(to, { mode: 0o700 });
  for (const name of readdirSync(from))
    if (!name.endsWith(".tmp")) linkSync(join(from, name), join(to, name));
  syncPath(to);
}
