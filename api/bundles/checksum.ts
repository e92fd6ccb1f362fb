import { createHash } from "node:crypto";
import { decodeHandWrittenText } from "../base/text-file.ts";

/** In hex. */
export function sha256(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A checksum as a manifest writes it: `sha256:HEX`. */
export function formatChecksum(content: Buffer): string {
  return `sha256:${sha256(content)}`;
}

/** Also true when an editor or git changed only the line ends or the encoding. */
export function hasChecksum(content: Buffer, hex: string | undefined): boolean {
  return sha256(content) === hex || sha256(decodeHandWrittenText(content)) === hex;
}
