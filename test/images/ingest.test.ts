import { createCipheriv, createHash } from "node:crypto";
import { closeSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { encode as encodeBmp } from "bmp-ts";
import sharp from "sharp";
import { expect, test } from "vitest";
import { Config } from "../../api/config/schema.ts";
import { ingestImage } from "../../api/images/ingest.ts";
import { sniffImage } from "../../api/images/sniff.ts";
import { findImage, imageBytes } from "../../api/images/stored.ts";
import { putBlob } from "../../api/store/blobs.ts";
import { lockFile } from "../../api/store/file-lock.ts";
import { tempFolder } from "../config/home.ts";

const limits = Config.parse({}).image;
const newSession = () => join(tempFolder(), "session");

/** Red on the left and blue on the right, 96 by 64, as is the HEIC fixture. */
const RED_BLUE = Buffer.from(
  Array.from({ length: 96 * 64 }, (_, at) => (at % 96 < 48 ? [255, 0, 0] : [0, 0, 255])).flat(),
);
const redBlue = () => sharp(RED_BLUE, { raw: { width: 96, height: 64, channels: 3 } });
const abgr = Buffer.from(
  Array.from({ length: 96 * 64 }, (_, at) =>
    at % 96 < 48 ? [0, 0, 0, 255] : [0, 255, 0, 0],
  ).flat(),
);

const SAMPLES = {
  png: () => redBlue().png().toBuffer(),
  jpeg: () => redBlue().jpeg().toBuffer(),
  gif: () => redBlue().gif().toBuffer(),
  webp: () => redBlue().webp().toBuffer(),
  bmp: () => encodeBmp({ data: abgr, width: 96, height: 64, bitPP: 24 }).data,
  tiff: () => redBlue().tiff().toBuffer(),
  heic: () => readFileSync("test/fixtures/red-blue.heic"),
  avif: () => redBlue().avif().toBuffer(),
};

/** The stored image, with a way to name the colour at a point. */
async function ingested(bytes, overrides = {}) {
  const session = newSession();
  const image = await ingestImage(session, bytes, "a.png", { ...limits, ...overrides });
  const stored = imageBytes(session, image.id);
  const { data, info } = await sharp(stored).raw().toBuffer({ resolveWithObject: true });
  expect(image).toMatchObject({
    mime: await sniffImage(stored),
    width: info.width,
    height: info.height,
    bytes: stored.length,
  });
  const names = { "100": "red", "001": "blue", "111": "white", "000": "black" };
  const colour = (x, y) => {
    const at = (y * info.width + x) * info.channels;
    return names[[...data.subarray(at, at + 3)].map((value) => Number(value > 127)).join("")];
  };
  return { ...image, stored, colour };
}

test.each(Object.keys(SAMPLES))(
  "a %s is known by its content and stored as what every host reads",
  async (kind) => {
    const bytes = await SAMPLES[kind]();
    expect(await sniffImage(bytes)).toBe(`image/${kind}`);
    const image = await ingested(bytes);
    expect(image).toMatchObject({
      mime: expect.stringMatching(/^image\/(png|jpeg)$/),
      width: 96,
      height: 64,
    });
    expect([image.colour(10, 10), image.colour(85, 10)]).toEqual(["red", "blue"]);
  },
);

test.each(Object.keys(SAMPLES))(
  "a %s that is cut short is refused, and nothing is stored",
  async (kind) => {
    const [session, bytes] = [newSession(), await SAMPLES[kind]()];
    const cut = bytes.subarray(0, Math.floor(bytes.length * 0.9));
    await expect(ingestImage(session, cut, undefined, limits)).rejects.toMatchObject({
      code: "bad_image",
    });
    expect(existsSync(session)).toBe(false);
  },
);

test.each([
  "",
  "<svg xmlns='http://www.w3.org/2000/svg'/>",
  "BMW makes cars and motorcycles",
  "GIF89a is a format",
  "RIFF1234WAVEfmt ",
])("%j is not an image, whatever its name", async (text) => {
  expect(await sniffImage(Buffer.from(text))).toBeUndefined();
  await expect(ingestImage(newSession(), Buffer.from(text), "a.png", limits)).rejects.toMatchObject(
    {
      code: "bad_image",
    },
  );
});

test.each(["jpeg", "png", "webp", "tiff"])(
  "a sideways %s is turned upright and loses its metadata",
  async (kind) => {
    const image = await ingested(
      await redBlue().withMetadata({ orientation: 6 }).toFormat(kind).toBuffer(),
    );
    expect([image.width, image.height, image.colour(10, 10), image.colour(10, 85)]).toEqual([
      64,
      96,
      "red",
      "blue",
    ]);
    expect((await sharp(image.stored).metadata()).exif).toBeUndefined();
  },
);

test("a sideways heic is turned upright", async () => {
  // Puts a quarter turn anticlockwise in the place of a property that decoding can do without.
  const bytes = SAMPLES.heic();
  bytes.write("irot\x01", bytes.indexOf("pixi"), "latin1");
  const image = await ingested(bytes);
  expect([image.width, image.height, image.colour(10, 10), image.colour(10, 85)]).toEqual([
    64,
    96,
    "blue",
    "red",
  ]);
});

test.each([
  ["CMYK", () => redBlue().toColourspace("cmyk").jpeg(), "red"],
  ["16-bit", () => redBlue().toColourspace("rgb16").png(), "red"],
  ["grey", () => redBlue().toColourspace("b-w").jpeg(), "black"],
])("a %s image keeps its colour", async (_, make, colour) => {
  expect((await ingested(await make().toBuffer())).colour(10, 10)).toBe(colour);
});

test.each([
  ["black", "white"],
  ["white", "black"],
])("a %s drawing on nothing gets a %s background", async (ink, paper) => {
  const drawing = sharp({ create: { width: 8, height: 8, channels: 4, background: ink } });
  const image = await ingested(
    await drawing.extend({ right: 8, background: "#0000" }).png().toBuffer(),
  );
  expect([image.colour(2, 2), image.colour(14, 2)]).toEqual([ink, paper]);
});

test("an image is scaled to the side limit, and compressed to the byte limit", async () => {
  const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16)).update(
    Buffer.alloc(800 * 400 * 3),
  );
  const png = await sharp(noise, { raw: { width: 800, height: 400, channels: 3 } })
    .png()
    .toBuffer();
  expect(await ingested(png, { max_side: 200 })).toMatchObject({
    mime: "image/png",
    width: 200,
    height: 100,
  });
  const small = await ingested(png, { max_bytes: 10_000 });
  expect(small.mime).toBe("image/jpeg");
  expect(small.bytes).toBeLessThanOrEqual(10_000);
});

test("a line one pixel high survives scaling", async () => {
  const line = sharp({ create: { width: 20_000, height: 1, channels: 3, background: "red" } });
  expect(await ingested(await line.png().toBuffer())).toMatchObject({ width: 1568, height: 1 });
});

test.each([
  [
    "png",
    (bytes) => {
      bytes.writeUInt32BE(30_000, 16);
      bytes.writeUInt32BE(30_000, 20);
      bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
    },
  ],
  ["bmp", (bytes) => [18, 22].map((at) => bytes.writeInt32LE(30_000, at))],
  ["heic", (bytes) => [8, 12].map((at) => bytes.writeUInt32BE(30_000, bytes.indexOf("ispe") + at))],
])("a %s whose header claims gigabytes is refused for its size", async (kind, inflate) => {
  const bytes = await SAMPLES[kind]();
  inflate(bytes);
  await expect(ingestImage(newSession(), bytes, undefined, limits)).rejects.toMatchObject({
    code: "too_large",
    message: expect.stringContaining("30000×30000"),
  });
});

test("more than 50 MB is refused", async () => {
  await expect(
    ingestImage(newSession(), Buffer.alloc(50_000_001), "a", limits),
  ).rejects.toMatchObject({
    code: "too_large",
  });
});

test("an image is found by its hash, never by a path, and its name is only a label", async () => {
  const [session, png] = [newSession(), await SAMPLES.png()];
  const image = await ingestImage(session, png, "C:\\shots/../a\r\n\x1b.png", limits);
  expect(image).toMatchObject({
    id: createHash("sha256").update(png).digest("hex"),
    name: "a.png",
  });
  expect(findImage(session, image.id)).toEqual(image);
  const notFound = expect.objectContaining({ code: "not_found" });
  const outputId = await putBlob(session, "a tool's output");
  expect(() => findImage(session, outputId)).toThrow(notFound);
  for (const id of ["../../token", "0".repeat(64)]) {
    expect(() => findImage(session, id)).toThrow(notFound);
    expect(() => imageBytes(session, id)).toThrow(notFound);
  }
});

test("an image waits while other processes hold every decoder", async () => {
  const [session, png] = [newSession(), await SAMPLES.png()];
  mkdirSync(session);
  const held = [0, 1].map((slot) => lockFile(join(dirname(session), `.image-${slot}.lock`)));
  const order = [];
  const waiting = ingestImage(session, png, undefined, limits).then(() => order.push("stored"));
  for (const _ of [1, 2]) await ingestImage(newSession(), png, undefined, limits);
  order.push("freed");
  for (const fd of held) closeSync(fd);
  await waiting;
  expect(order).toEqual(["freed", "stored"]);
});
