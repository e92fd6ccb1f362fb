// The encodings of the project's files: UTF-16 by its byte-order mark, and otherwise UTF-8.
import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** The length of each encoding's byte-order mark. */
const MARK_BYTES: Readonly<Record<Encoding, number>> = { "utf-8": 3, "utf-16le": 2, "utf-16be": 2 };
const BINARY_SAMPLE_BYTES = 8000;
const NOT_TEXT = /[^\P{Cc}\s]|\ufffd/gu;

/** Returns a file's encoding, and its byte-order mark, which is empty when it has none. */
export function getEncoding(head: Buffer): { encoding: Encoding; mark: Buffer } {
  const encoding = getBOMEncoding(head);
  if (!encoding) return { encoding: "utf-8", mark: Buffer.alloc(0) };

  return { encoding, mark: head.subarray(0, MARK_BYTES[encoding]) };
}

/** Returns a file's text, to be shown. It has its own line endings, and no byte-order mark. */
export function decodeFile(bytes: Buffer): string {
  return legacyHookDecode(bytes);
}

/** Whether a file starts with a NUL among much else that is not text. One stray NUL is harmless. */
export function isBinary(head: Buffer): boolean {
  const text = decodeFile(head.subarray(0, BINARY_SAMPLE_BYTES));
  if (!text.includes("\0")) return false;

  return (text.match(NOT_TEXT)?.length ?? 0) > text.length / 20;
}

/** Whether a file is in some single-byte or legacy encoding, or has damaged bytes. */
export function isNotUtf8(bytes: Buffer): boolean {
  return getEncoding(bytes).encoding === "utf-8" && !isUtf8(bytes);
}

/**
 * A file as a string with one character for each code unit, which in UTF-8 is each byte. Nothing
 * is decoded, so bytes that are not valid text come back out as they went in.
 */
export interface RawText {
  /** Without the byte-order mark. */
  content: string;
  /** Turns ordinary text into the form of `content`. */
  encode(text: string): string;
  /** Returns the whole file, with this content. */
  toBytes(content: string): Buffer;
}

/** Opens a file's bytes for editing. */
export function toRawText(bytes: Buffer): RawText {
  const { encoding, mark } = getEncoding(bytes);
  const body = bytes.subarray(mark.length);

  if (encoding === "utf-8") {
    return {
      content: body.toString("latin1"),
      encode: (text) => Buffer.from(text).toString("latin1"),
      toBytes: (content) => Buffer.concat([mark, Buffer.from(content, "latin1")]),
    };
  }

  const pairs = body.subarray(0, body.length - (body.length % 2));
  const strayByte = body.subarray(pairs.length);
  const reorder = (units: Buffer): Buffer =>
    encoding === "utf-16be" ? Buffer.from(units).swap16() : units;

  return {
    content: reorder(pairs).toString("utf16le"),
    encode: (text) => text,
    toBytes: (content) =>
      Buffer.concat([mark, reorder(Buffer.from(content, "utf16le")), strayByte]),
  };
}

/** Returns a sentence for the model if it put UTF-8 into a file in another encoding, or else "". */
export function warnOfMixedEncoding(before: Buffer | undefined, written: string): string {
  const isMixed = before && /\P{ASCII}/u.test(written) && isNotUtf8(before);
  if (!isMixed) return "";

  const advice = "If it must keep its encoding, use iconv.";
  return ` The file was not UTF-8, and your text went in as UTF-8. ${advice}`;
}
