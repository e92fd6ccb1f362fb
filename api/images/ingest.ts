import { dirname } from "node:path";
import type { Config } from "../config/schema.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Image } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import { decode } from "./decoder.ts";
import { sniffImage } from "./sniff.ts";
import { storeImage } from "./stored.ts";

/** A name is only a label: its last path segment, with nothing that could break a line, a header or a terminal. */
function label(name: string | undefined): string {
  const last = name?.split(/[/\\]/).at(-1) ?? "";
  return [...last.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "").trim()]
    .slice(0, 200)
    .join("");
}

/** Checks an image, makes it a PNG or JPEG within `limits`, and stores it with the session. A refusal stores nothing. */
export async function ingestImage(
  sessionDir: string,
  bytes: Buffer,
  name: string | undefined,
  limits: Config["image"],
): Promise<Image> {
  const given = label(name);
  if (bytes.length > LIMITS.image_bytes) {
    const limit = LIMITS.image_bytes / 1e6;
    throw new Refusal(
      "too_large",
      `${given || "The image"} is larger than ${limit} MB. Save a smaller copy.`,
    );
  }
  const mime = sniffImage(bytes);
  if (!mime) {
    const problem = bytes.length === 0 ? "is empty" : "is not an image that chi reads";
    // `curl -d` drops the line break that follows a PNG's name.
    const mangled =
      bytes.subarray(1, 4).toString() === "PNG"
        ? " With curl, use --data-binary rather than -d."
        : "";
    throw new Refusal(
      "bad_image",
      `${given || "The file"} ${problem}. Send a PNG, JPEG, GIF, WebP, BMP, TIFF, HEIC or AVIF.${mangled}`,
    );
  }
  const job = { mime, max_side: limits.max_side, max_bytes: limits.max_bytes };
  const { data, ...picture } = await decode(job, bytes, dirname(sessionDir));
  return storeImage(sessionDir, data, {
    ...picture,
    name: given || picture.mime.replace("/", "."),
  });
}
