/** How many leading bytes `sniffImage` looks at. */
export const SNIFF_BYTES = 64;

// Over the bytes as Latin-1. Each asks for more than a word, so that text which starts with "BM" is not an image.
const SIGNATURES: ReadonlyArray<[mime: string, pattern: string]> = [
  ["image/png", String.raw`\x89PNG\r\n\x1a\n`],
  ["image/jpeg", String.raw`\xff\xd8\xff`],
  ["image/gif", String.raw`GIF8[79]a.{0,7}[^\t\n\r -~]`],
  ["image/webp", "RIFF.{4}WEBPVP8"],
  ["image/bmp", String.raw`BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0`],
  ["image/tiff", String.raw`II[*+]\0|MM\0[*+]`],
  ["image/avif", String.raw`\0\0..ftyp(avif|mif1.{4}(.{4}){0,6}avif)`],
  ["image/heic", String.raw`\0\0..ftyp(hei[cx]|hev[cx]|mif1|msf1)`],
];
const MATCHERS = SIGNATURES.map(([mime, pattern]) => ({
  mime,
  pattern: new RegExp(`^(?:${pattern})`, "s"),
}));

/** The media type of the image that starts with these bytes, if chi can read that kind. */
export function sniffImage(head: Buffer): string | undefined {
  const text = head.toString("latin1", 0, SNIFF_BYTES);
  return MATCHERS.find(({ pattern }) => pattern.test(text))?.mime;
}
