// Runs in the decoder process only.
import sharp, { type Sharp } from "sharp";
import { openImage } from "./open-image.ts";
import type { ConvertedImage, Job } from "./protocol.ts";

/** These always become JPEGs. Other kinds become PNGs, if that is small enough. */
const PHOTO_TYPES = ["image/jpeg", "image/heic", "image/avif"];
/** The last eight bytes of a PNG that has nothing appended. */
const PNG_END = Buffer.from("49454e44ae426082", "hex");
const BEST_QUALITY = 90;
const REDUCED_QUALITY = 75;
/** A drawing whose mean brightness, out of 255, is above this would vanish on white. */
const LIGHT_DRAWING = 220;

/** Makes a PNG or a JPEG, the two kinds that every host reads, within the job's limits. */
export async function convert(bytes: Buffer, job: Job): Promise<ConvertedImage> {
  const original = await openImage(bytes, job.mime);
  const { data: rgba, info } = await shrinkTo(original, job.max_side)
    .toColourspace("srgb")
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;

  const background = chooseBackground(rgba);
  if (!background && (await isPlainPng(bytes, job))) {
    return { mime: "image/png", width, height, data: bytes };
  }

  const pixels = sharp(rgba, { raw: { width, height, channels: 4 } }).flatten({ background });
  if (!PHOTO_TYPES.includes(job.mime)) {
    const data = await pixels.clone().png().toBuffer();
    if (data.length <= job.max_bytes) return { mime: "image/png", width, height, data };
  }

  return fitAsJpeg(pixels, Math.max(width, height), job.max_bytes);
}

function shrinkTo(image: Sharp, side: number): Sharp {
  return image.resize(side, side, { fit: "inside", withoutEnlargement: true });
}

/**
 * Hosts drop transparency each in their own way, so it is filled here: with white, unless the
 * drawing is light. Returns undefined for an opaque image.
 */
function chooseBackground(rgba: Buffer): "white" | "black" | undefined {
  let brightness = 0;
  let opacity = 0;
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3] ?? 0;
    brightness += (alpha * ((rgba[at] ?? 0) + (rgba[at + 1] ?? 0) + (rgba[at + 2] ?? 0))) / 3;
    opacity += alpha;
  }

  const isOpaque = opacity === (rgba.length / 4) * 255;
  if (isOpaque) return undefined;
  return brightness > opacity * LIGHT_DRAWING ? "black" : "white";
}

/** Whether a PNG can be kept byte for byte: plain pixels, and no metadata such as a place. */
async function isPlainPng(bytes: Buffer, job: Job): Promise<boolean> {
  if (job.mime !== "image/png" || bytes.length > job.max_bytes) return false;
  if (!bytes.subarray(-PNG_END.length).equals(PNG_END)) return false;

  const { width, height, depth, exif, xmp, comments } = await sharp(bytes).metadata();
  const hasMetadata = Boolean(exif || xmp || comments);
  return Math.max(width, height) <= job.max_side && depth === "uchar" && !hasMetadata;
}

/** Lowers the quality once, and then the size, until the JPEG is within `maxBytes`. */
async function fitAsJpeg(
  pixels: Sharp,
  fullSide: number,
  maxBytes: number,
): Promise<ConvertedImage> {
  let side = fullSide;
  let image = await encodeJpeg(pixels, side, BEST_QUALITY);
  if (image.data.length > maxBytes) image = await encodeJpeg(pixels, side, REDUCED_QUALITY);

  while (image.data.length > maxBytes) {
    side = Math.floor(side * Math.min(0.9, Math.sqrt(maxBytes / image.data.length)));
    image = await encodeJpeg(pixels, side, REDUCED_QUALITY);
  }
  return image;
}

async function encodeJpeg(pixels: Sharp, side: number, quality: number): Promise<ConvertedImage> {
  const { data, info } = await shrinkTo(pixels.clone(), side)
    .jpeg({ quality })
    .toBuffer({ resolveWithObject: true });
  return { mime: "image/jpeg", width: info.width, height: info.height, data };
}
