import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const SAMPLE_BYTES = 512;

/**
 * A file's text, with LF line ends: UTF-16 if it has that byte-order mark, and otherwise UTF-8.
 * Bytes that are not valid become U+FFFD, so the result must not be written back over the file.
 */
export function decodeText(bytes: Uint8Array): string {
  return normalize(legacyHookDecode(bytes));
}

/**
 * As `decodeText`, but also reads Windows-1252 and UTF-16 with no mark, which the manual promises
 * for config, memories and stdin. No library tells those apart in short texts, so this guesses.
 * It is for those three alone. To save an edit of its result, use `rewriteText`.
 */
export function decodeHandWrittenText(bytes: Uint8Array): string {
  return normalize(legacyHookDecode(bytes, guessEncoding(bytes)));
}

function guessEncoding(bytes: Uint8Array): string {
  // In UTF-16, each ASCII character has a zero byte on the same side.
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const isMostlyZero = (side: number): boolean =>
    sample.filter((byte, index) => index % 2 === side && byte === 0).length > sample.length / 4;
  if (bytes.length % 2 === 0 && isMostlyZero(0) !== isMostlyZero(1)) {
    return isMostlyZero(1) ? "utf-16le" : "utf-16be";
  }

  if (isUtf8(bytes)) return "utf-8";

  // A UTF-8 file may have a damaged byte, and a Windows-1252 pair may be valid UTF-8 by chance.
  const text = legacyHookDecode(bytes);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[\x80-\ufffc]/g) >= count(/\ufffd/g) ? "utf-8" : "windows-1252";
}

/** Drops repeated byte-order marks and DOS's end-of-file character, and makes line ends LF. */
function normalize(text: string): string {
  return text
    .replace(/^\ufeff+/, "")
    .replace(/\cZ$/, "")
    .replace(/\r\r?\n|\r/g, "\n");
}
