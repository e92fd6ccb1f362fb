import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile } from "./durable.ts";

/** Where a session keeps the blob with this id. An id is a SHA-256, so it can never be a path. */
export function blobPath(sessionDir: string, id: string): string {
  if (!/^[0-9a-f]{64}$/.test(id)) throw new Refusal("not_found", "That is not the id of an image or an output.");
  return join(sessionDir, "blobs", id);
}

/** Stores content under its hash, and returns that id. */
export function putBlob(sessionDir: string, content: string | Uint8Array): string {
  const id = createHash("sha256").update(content).digest("hex");
  const path = blobPath(sessionDir, id);
  if (!existsSync(path)) replaceFile(path, content);
  return id;
}
