// Runs in the decoder process only.
import { decode as decodeBmp } from "bmp-ts";
import sharp, { type Sharp } from "sharp";
import { LIMITS } from "../contract/limits.ts";
import { Refusal } from "../contract/refusal.ts";

/** Where a BMP says how long its header is. Those of 40 bytes or more have 32-bit sizes. */
const BMP_HEADER_SIZE_AT = 14;
const BMP_WIDTH_AT = 18;
const BMP_HEIGHT_AT = 22;

/**
 * Opens an image's first frame, upright. One with too many pixels is refused from its header,
 * before any are decoded.
 */
export async function openImage(bytes: Buffer, mime: string): Promise<Sharp> {
  if (mime === "image/bmp") return openBmp(bytes);
  if (mime === "image/heic") return openHeic(bytes);

  // Cameras write harmless oddities that decoders warn about.
  const image = sharp(bytes, { limitInputPixels: false, autoOrient: true, failOn: "error" });
  const { width, height } = await image.metadata();
  checkSize(width, height);
  return image;
}

function checkSize(width: number, height: number): void {
  if (width * height <= LIMITS.image_pixels) return;

  const problem = `is ${width}×${height}, more than ${LIMITS.image_pixels / 1e6} megapixels`;
  throw new Refusal("too_large", `The image ${problem}. Scale it down.`);
}

function fromRgba(data: Uint8Array | Uint8ClampedArray, width: number, height: number): Sharp {
  return sharp(data, { raw: { width, height, channels: 4 } });
}

function openBmp(bytes: Buffer): Sharp {
  if (bytes.readUInt32LE(BMP_HEADER_SIZE_AT) >= 40) {
    checkSize(bytes.readInt32LE(BMP_WIDTH_AT), Math.abs(bytes.readInt32LE(BMP_HEIGHT_AT)));
  }

  // Most BMP files leave the fourth byte zero, which means that they have no transparency.
  const { data, width, height } = decodeBmp(bytes, { toRGBA: true });
  if (!usesAlpha(data)) {
    for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
  }
  return fromRgba(data, width, height);
}

function usesAlpha(rgba: Uint8Array): boolean {
  for (let alpha = 3; alpha < rgba.length; alpha += 4) {
    if (rgba[alpha] !== 0) return true;
  }
  return false;
}

async function openHeic(bytes: Buffer): Promise<Sharp> {
  // sharp has no HEVC decoder, but it reads the size from the container.
  const header = await sharp(bytes, { limitInputPixels: false, unlimited: true }).metadata();
  checkSize(header.width, header.height);

  // An AVIF may name only the container's generic brand, which is also HEIC's.
  if (header.compression === "av1") return sharp(bytes, { autoOrient: true, failOn: "error" });

  const { default: heic } = await import("heic-decode");
  const { data, width, height } = await heic({ buffer: bytes });
  return fromRgba(data, width, height);
}
