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

    let index = 0;
    let lineFeed = chunk.indexOf(LINE_FEED);
    while (lineFeed >= 0) {
      const lastPiece = chunk.subarray(index, lineFeed);
      const bytes = pieces.length > 0 ? Buffer.concat([...pieces, lastPiece]) : lastPiece;
      const end = position + lineFeed + 1;
      yield { text: bytes.toString(), start: lineStart, end, terminated: true };

      pieces = [];
      lineStart = end;
      index = lineFeed + 1;
      lineFeed = chunk.indexOf(LINE_FEED, index);
    }

    if (index < chunk.length) pieces.push(chunk.subarray(index));
    position += chunk.length;
  }

  if (pieces.length === 0) return;
  const text = Buffer.concat(pieces).toString();
  yield { text, start: lineStart, end: position, terminated: false };
}
