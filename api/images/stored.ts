import { readFileSync } from "node:fs";
import { errnoOf } from "../base/errors.ts";
import type { Image } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import { blobPath, putBlob } from "../store/blobs.ts";
import { readIfPresent, replaceFile } from "../store/durable.ts";

const factsPath = (sessionDir: string, id: string): string => `${blobPath(sessionDir, id)}.json`;

const missing = (id: string): Refusal =>
  new Refusal("not_found", `This session has no image ${id}. Upload it to this session first.`);

/** Keeps an image with its facts beside it. The same picture has the same id, and the name it was last given. */
export function storeImage(
  sessionDir: string,
  bytes: Buffer,
  facts: Omit<Image, "id" | "bytes">,
): Image {
  const { mime, width, height, name } = facts;
  const image = { id: putBlob(sessionDir, bytes), mime, width, height, bytes: bytes.length, name };
  replaceFile(factsPath(sessionDir, image.id), JSON.stringify(image));
  return image;
}

export function findImage(sessionDir: string, id: string): Image {
  const facts = readIfPresent(factsPath(sessionDir, id));
  if (facts === undefined) throw missing(id);
  return JSON.parse(facts);
}

export function imageBytes(sessionDir: string, id: string): Buffer {
  try {
    return readFileSync(blobPath(sessionDir, id));
  } catch (error) {
    throw errnoOf(error) === "ENOENT" ? missing(id) : error;
  }
}
