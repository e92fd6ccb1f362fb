// Runs in the decoder process only.
import sharp, { type Sharp } from "sharp";
import { openImage } from "./open-image.ts";
import type { Job, Picture } from "./protocol.ts";

const PHOTOS = ["image/jpeg", "image/heic", "image/avif"];
const PNG_END = Buffer.from("IEND\xaeB`\x82", "latin1");

/** Hosts drop transparency each in their own way, so it is filled here: with white, unless the drawing is light. */
function backdrop(rgba: Buffer): "white" | "black" | undefined {
  let light = 0;
  let cover = 0;
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3] ?? 0;
    light += (alpha * ((rgba[at] ?? 0) + (rgba[at + 1] ?? 0) + (rgba[at + 2] ?? 0))) / 3;
    cover += alpha;
  }
  if (cover === (rgba.length / 4) * 255) return undefined;
  return light > cover * 220 ? "black" : "white";
}

/** Whether a PNG can be kept byte for byte: plain pixels, and no metadata such as a place. */
async function isPlainPng(bytes: Buffer, job: Job): Promise<boolean> {
  if (
    job.mime !== "image/png" ||
    bytes.length > job.max_bytes ||
    !bytes.subarray(-8).equals(PNG_END)
  )
    return false;
  const { width, height, depth, exif, xmp, comments } = await sharp(bytes).metadata();
  return Math.max(width, height) <= job.max_side && depth === "uchar" && !exif && !xmp && !comments;
}

/** Makes a PNG or a JPEG, the two kinds that every host reads, within the job's limits. */
export async function convert(bytes: Buffer, job: Job): Promise<Picture & { data: Buffer }> {
  const within = (image: Sharp, side: number): Sharp =>
    image.resize(side, side, { fit: "inside", withoutEnlargement: true });
  const { data: rgba, info } = await within(await openImage(bytes, job.mime), job.max_side)
    .toColourspace("srgb")
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const background = backdrop(rgba);
  if (!background && (await isPlainPng(bytes, job)))
    return { mime: "image/png", width, height, data: bytes };

  const pixels = (): Sharp =>
    sharp(rgba, { raw: { width, height, channels: 4 } }).flatten({ background });
  if (!PHOTOS.includes(job.mime)) {
    const data = await pixels().png().toBuffer();
    if (data.length <= job.max_bytes) return { mime: "image/png", width, height, data };
  }
  for (let side = Math.max(width, height), quality = 90; ; quality = 75) {
    const { data, info: size } = await within(pixels(), side)
      .jpeg({ quality })
      .toBuffer({ resolveWithObject: true });
    if (data.length <= job.max_bytes)
      return { mime: "image/jpeg", width: size.width, height: size.height, data };
    if (quality === 75)
      side = Math.floor(side * Math.min(0.9, Math.sqrt(job.max_bytes / data.length)));
  }
}
