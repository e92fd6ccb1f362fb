// A session's images. Each is a blob, with its metadata in a JSON file beside it.
import { readFileSync } from "node:fs";
import { hasErrorCode } from "../base/errors.ts";
import type { Image } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import { blobPath, putBlob } from "../store/blobs.ts";
import { readIfPresent, replaceFileAsync } from "../store/durable.ts";

/** Stores an image. The same picture has the same id, and the name that it was last given. */
export async function storeImage(
  sessionDir: string,
  bytes: Buffer,
  { mime, width, height, name }: Omit<Image, "id" | "bytes">,
): Promise<Image> {
  const id = await putBlob(sessionDir, bytes);
  const image = { id, mime, width, height, bytes: bytes.length, name };
  await replaceFileAsync(getMetadataPath(sessionDir, image.id), JSON.stringify(image));
  return image;
}

/** Returns a stored image's metadata, or throws the refusal `not_found`. */
export function findImage(sessionDir: string, id: string): Image {
  const metadata = readIfPresent(getMetadataPath(sessionDir, id));
  if (metadata === undefined) throw createMissingRefusal(id);

  return JSON.parse(metadata);
}

/** Returns a stored image's bytes, or throws the refusal `not_found`. */
export function imageBytes(sessionDir: string, id: string): Buffer {
  try {
    return readFileSync(blobPath(sessionDir, id));
  } catch (error) {
    throw hasErrorCode(error, "ENOENT") ? createMissingRefusal(id) : error;
  }
}

function getMetadataPath(sessionDir: string, id: string): string {
  return `${blobPath(sessionDir, id)}.json`;
}

function createMissingRefusal(id: string): Refusal {
  const advice = "Upload it to this session first.";
  return new Refusal("not_found", `This session has no image ${id}. ${advice}`);
}
