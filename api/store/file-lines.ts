import { readRange } from "./read-range.ts";

const CHUNK_BYTES = 256 * 1024;
const LINE_FEED = 0x0a;

export interface FileLine {
  /** Without its line feed. */
  text: string;
  /** Byte offsets in the file. `end` is past the line feed. */
  start: number;
  end: number;
  /** False for a last line that has no line feed. */
  terminated: boolean;
}

/**
 * Reads the lines between two byte offsets, as they are consumed. Unlike `readline`, it is
 * synchronous and gives each line's offsets, both of which the log needs.
 */
export function* readFileLines(fd: number, from: number, to: number): Generator<FileLine> {
  /** The start of a line that goes on in the next chunk. */
  let pieces: Buffer[] = [];
  let lineStart = from;
  let position = from;

  while (position < to) {
    const chunk = readRange(fd, position, Math.min(position + CHUNK_BYTES, to));
    if (chunk.length === 0) break;

    // Decoding a chunk's whole lines in one call is several times faster than one by one.
    const lastFeed = chunk.lastIndexOf(LINE_FEED);
    if (lastFeed >= 0) {
      const lines = Buffer.concat([...pieces, chunk.subarray(0, lastFeed)]).toString();
      pieces = [];

      let lineFeed = -1;
      for (const text of lines.split("\n")) {
        lineFeed = chunk.indexOf(LINE_FEED, lineFeed + 1);
        const end = position + lineFeed + 1;
        yield { text, start: lineStart, end, terminated: true };
        lineStart = end;
      }
    }

    if (lastFeed + 1 < chunk.length) pieces.push(chunk.subarray(lastFeed + 1));
    position += chunk.length;
  }

  if (pieces.length === 0) return;
  const text = Buffer.concat(pieces).toString();
  yield { text, start: lineStart, end: position, terminated: false };
}
