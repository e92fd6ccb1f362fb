import { isUtf8 } from "node:buffer";

/** UTF-16 by its mark or, without one, by the zero bytes that go with ASCII characters. */
function utf16Order(bytes: Uint8Array): "le" | "be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "be";
  if (bytes.length < 2 || bytes.length % 2 === 1) return undefined;
  const head = bytes.subarray(0, 512);
  const mostlyZero = (side: number): boolean =>
    head.filter((byte, index) => index % 2 === side && byte === 0).length > head.length / 4;
  if (mostlyZero(0) === mostlyZero(1)) return undefined;
  return mostlyZero(1) ? "le" : "be";
}

// Windows-1252 differs from Latin-1 in these 32 bytes, and Node 20's TextDecoder reads them as Latin-1.
const FROM_0X80 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

function decode(bytes: Buffer): string {
  const order = utf16Order(bytes);
  if (order === "le") return bytes.toString("utf16le");
  if (order === "be") {
    const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
    return pairs.swap16().toString("utf16le");
  }
  const text = bytes.toString("utf8");
  // One damaged byte must not garble the rest of a UTF-8 file.
  if (isUtf8(bytes) || /[\x80-\ufffc]/.test(text)) return text;
  return bytes
    .toString("latin1")
    .replace(/[\x80-\x9f]/g, (byte) => FROM_0X80.charAt(byte.charCodeAt(0) - 0x80));
}

/**
 * The text of a file as an editor on any system saves it (UTF-8, UTF-16 or Windows-1252), with no byte order mark
 * and with LF line ends. Not for a file that will be written back.
 */
export function decodeText(bytes: Uint8Array): string {
  return decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
    .replace(/^\ufeff+/, "")
    .replace(/\cZ$/, "")
    .replace(/\r\r?\n|\r/g, "\n");
}
