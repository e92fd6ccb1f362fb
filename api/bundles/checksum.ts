import { sha256Hex } from "../base/hash.ts";
import { decodeHandWrittenText } from "../base/text-file.ts";

/** A checksum as a manifest writes it: `sha256:HEX`. */
export function formatChecksum(content: Buffer): string {
  return `sha256:${sha256Hex(content)}`;
}

/** Also true when an editor or git changed only the line ends or the encoding. */
export function hasChecksum(content: Buffer, hex: string | undefined): boolean {
  return sha256Hex(content) === hex || sha256Hex(decodeHandWrittenText(content)) === hex;
}
