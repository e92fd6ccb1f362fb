import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** The length of each encoding's byte-order mark. */
const MARK_BYTES: Readonly<Record<Encoding, number>> = { "utf-8": 3, "utf-16le": 2, "utf-16be": 2 };

/** A file's encoding, and its byte-order mark, which is empty when it has none. */
export function encodingOf(head: Buffer): { encoding: Encoding; mark: Buffer } {
  const encoding = getBOMEncoding(head);
  if (!encoding) return { encoding: "utf-8", mark: Buffer.alloc(0) };

  return { encoding, mark: head.subarray(0, MARK_BYTES[encoding]) };
}

/** A NUL near the start, among much else that is not text: one stray NUL leaves a file readable. */
export function isBinary(head: Buffer): boolean {
  const text = legacyHookDecode(head.subarray(0, 8000));
  return (
    text.includes("\0") && (text.match(/[^\P{Cc}\s]|\ufffd/gu)?.length ?? 0) > text.length / 20
  );
}

/**
 * A file's content as a string with one character for each code unit (in UTF-8, each byte). Nothing is decoded, so
 * bytes that are not valid text come back out as they went in.
 */
export interface CodeUnits {
  /** Without the byte-order mark. */
  content: string;
  /** Ordinary text, in the form of `content`. */
  from(text: string): string;
  /** The whole file, with this content. */
  toBytes(content: string): Buffer;
}

export function codeUnits(bytes: Buffer): CodeUnits {
  const { encoding, mark } = encodingOf(bytes);
  const body = bytes.subarray(mark.length);
  if (encoding === "utf-8") {
    return {
      content: body.toString("latin1"),
      from: (text) => Buffer.from(text).toString("latin1"),
      toBytes: (content) => Buffer.concat([mark, Buffer.from(content, "latin1")]),
    };
  }
  const even = body.length - (body.length % 2);
  const ordered = (units: Buffer): Buffer =>
    encoding === "utf-16be" ? Buffer.from(units).swap16() : units;
  return {
    content: ordered(body.subarray(0, even)).toString("utf16le"),
    from: (text) => text,
    toBytes: (content) =>
      Buffer.concat([mark, ordered(Buffer.from(content, "utf16le")), body.subarray(even)]),
  };
}

/** Text in some single-byte or legacy encoding, or with damaged bytes. */
export function isNotUtf8(bytes: Buffer): boolean {
  return encodingOf(bytes).encoding === "utf-8" && !isUtf8(bytes);
}

/** For the model, when what it wrote went as UTF-8 into a file that was in another encoding. */
export function encodingWarning(before: Buffer | undefined, written: string): string {
  const mixed = before && /\P{ASCII}/u.test(written) && isNotUtf8(before);
  return mixed
    ? " The file was not UTF-8, and your text went in as UTF-8. If it must keep its encoding, use iconv."
    : "";
}
