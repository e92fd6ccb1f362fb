// A session's images and long outputs, each stored once under its SHA-256.
import { createHash } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, syncPath } from "./durable.ts";

export function blobFolder(sessionDir: string): string {
  return join(sessionDir, "blobs");
}

export function blobId(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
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
export function putBlob(sessionDir: string, content: string | Uint8Array): string {
  const id = blobId(content);
  const path = blobPath(sessionDir, id);

  if (!existsSync(path)) replaceFile(path, content);
  return id;
}

/** Gives another session the same blobs. They never change, so hard links are enough. */
export function shareBlobs(fromSessionDir: string, toSessionDir: string): void {
  const source = blobFolder(fromSessionDir);
  if (!existsSync(source)) return;

  const target = blobFolder(toSessionDir);
  mkdirSync(target, { mode: 0o700 });

  const finished = readdirSync(source).filter((name) => !name.endsWith(".tmp"));
  for (const name of finished) linkSync(join(source, name), join(target, name));
  syncPath(target);
}
