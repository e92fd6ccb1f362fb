// Changes a path in a stored file. It has its own copy of the checksum's rule, so that a recorded
// store fails its test if chi's ever changes.
import { crc32 } from "node:zlib";

const CHECKED_LINE = /^(\{.*\})([ \t]{32})$/;

const encodeChecksum = (json: string): string =>
  crc32(json).toString(2).padStart(32, "0").replaceAll("0", " ").replaceAll("1", "\t");

export function relocate(text: string, from: string, to: string): string {
  const lines = text.split("\n").map((line) => {
    const [, json, checksum] = CHECKED_LINE.exec(line) ?? [];
    if (!json) return line.replaceAll(from, to);
    if (checksum !== encodeChecksum(json)) throw new Error(`Wrong checksum: ${json}`);

    const moved = json.replaceAll(from, to);
    return moved + encodeChecksum(moved);
  });
  return lines.join("\n");
}
