import { dirname } from "node:path";
import type { Config } from "../config/schema.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Image } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import { decode } from "./decoder.ts";
import { sniffImage } from "./sniff.ts";
import { storeImage } from "./stored.ts";

const MAX_LABEL_CHARS = 200;
/** What could break a line, a header or a terminal. */
const UNSAFE_CHARACTERS = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/**
 * Checks an image, makes it a PNG or JPEG within `limits`, and stores it with the session.
 * `name` is only a label. A refusal stores nothing.
 */
export async function ingestImage(
  sessionDir: string,
  bytes: Buffer,
  name: string | undefined,
  limits: Config["image"],
): Promise<Image> {
  const label = toLabel(name ?? "");
  if (bytes.length > LIMITS.image_bytes) {
    const problem = `is larger than ${LIMITS.image_bytes / 1e6} MB`;
    throw new Refusal("too_large", `${label || "The image"} ${problem}. Save a smaller copy.`);
  }

  const mime = await sniffImage(bytes);
  if (!mime) throw createNotAnImageRefusal(label || "The file", bytes);

  const job = { mime, max_side: limits.max_side, max_bytes: limits.max_bytes };
  const { data, ...picture } = await decode(job, bytes, dirname(sessionDir));

  const defaultName = picture.mime.replace("/", ".");
  return storeImage(sessionDir, data, { ...picture, name: label || defaultName });
}

function toLabel(name: string): string {
  const lastSegment = name.split(/[/\\]/).at(-1) ?? "";
  const safe = lastSegment.replace(UNSAFE_CHARACTERS, "").trim();
  return [...safe].slice(0, MAX_LABEL_CHARS).join("");
}

function createNotAnImageRefusal(subject: string, bytes: Buffer): Refusal {
  const problem = bytes.length === 0 ? "is empty" : "is not an image that chi reads";
  const advice = "Send a PNG, JPEG, GIF, WebP, BMP, TIFF, HEIC or AVIF.";

  // `curl -d` drops the line break in a PNG's signature.
  const isMangledPng = bytes.subarray(1, 4).toString() === "PNG";
  const hint = isMangledPng ? " With curl, use --data-binary rather than -d." : "";
  return new Refusal("bad_image", `${subject} ${problem}. ${advice}${hint}`);
}
