// Tells which kind of image some bytes are. The name of a file is never trusted.
import type { FileHandle } from "node:fs/promises";
import { readHead } from "../base/regular-file.ts";
import { LIMITS } from "../contract/limits.ts";

/** By the type that file-type reports, the type that chi decodes it as. */
const READABLE_TYPES: Readonly<Record<string, string>> = {
  "image/png": "image/png",
  "image/apng": "image/png",
  "image/jpeg": "image/jpeg",
  "image/gif": "image/gif",
  "image/webp": "image/webp",
  "image/bmp": "image/bmp",
  "image/tiff": "image/tiff",
  "image/avif": "image/avif",
  "image/heic": "image/heic",
  "image/heic-sequence": "image/heic",
  "image/heif": "image/heic",
  "image/heif-sequence": "image/heic",
};

/** Every image's header has a control character or 0xFF within this many bytes. */
const HEADER_BYTES = 32;

/**
 * file-type takes any text that starts with "BM" or "GIF" for an image, so text is ruled out first.
 * That also spares a turn that reads only text from loading the library.
 */
function startsLikeText(bytes: Buffer): boolean {
  return bytes.subarray(0, HEADER_BYTES).every((byte) => {
    const isWhitespace = byte >= 0x09 && byte <= 0x0d;
    return isWhitespace || (byte >= 0x20 && byte !== 0xff);
  });
}

/** The media type of an image, if it is of a kind that chi can read. */
export async function sniffImage(bytes: Buffer): Promise<string | undefined> {
  if (startsLikeText(bytes)) return undefined;

  const { fileTypeFromBuffer } = await import("file-type");
  const type = await fileTypeFromBuffer(bytes);
  return type && READABLE_TYPES[type.mime];
}

/** As `sniffImage`, for a file that starts with `head`. A TIFF is known only from further in. */
export async function sniffImageFile(file: FileHandle, head: Buffer): Promise<string | undefined> {
  const mayBeTiff = ["II", "MM"].includes(head.toString("ascii", 0, 2));
  if (!mayBeTiff || startsLikeText(head)) return sniffImage(head);

  const { size } = await file.stat();
  return sniffImage(size > LIMITS.image_bytes ? head : await readHead(file, size));
}
