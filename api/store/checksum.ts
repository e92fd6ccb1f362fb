// A log line ends in the CRC-32 of its JSON, written as 32 spaces (0) and tabs (1). Every JSON
// parser skips those. A field would not do: release 0.1.0 would show it in its events, and copy it
// into forks, where it would no longer match.
import { crc32 } from "node:zlib";

const BITS = 32;
const ZERO = " ".charCodeAt(0);
const ONE = "\t".charCodeAt(0);

/** The bits of each byte, as they are written. */
const ENCODED_BYTES = Array.from({ length: 256 }, (_, byte) =>
  byte.toString(2).padStart(8, "0").replaceAll("0", " ").replaceAll("1", "\t"),
);

export function addChecksum(json: string): string {
  return json + encodeChecksum(json);
}

/** False only for a line that has a checksum, and has changed since. Older lines have none. */
export function isIntact(line: string): boolean {
  const end = line.endsWith("\r") ? line.length - 1 : line.length;
  const start = end - BITS;
  const written = line[start - 1] === "}" ? decodeChecksum(line, start) : undefined;

  return written === undefined || written === crc32(line.slice(0, start).trimStart());
}

/** Returns nothing if what stands at `start` is no checksum. */
function decodeChecksum(line: string, start: number): number | undefined {
  let sum = 0;

  for (let index = start; index < start + BITS; index++) {
    const code = line.charCodeAt(index);
    if (code !== ZERO && code !== ONE) return undefined;
    sum = (sum << 1) | Number(code === ONE);
  }
  return sum >>> 0;
}

function encodeChecksum(json: string): string {
  const sum = crc32(json);
  return [24, 16, 8, 0].map((shift) => ENCODED_BYTES[(sum >>> shift) & 0xff]).join("");
}
