import { readRange } from "./read-range.ts";

/** Small enough that what is parsed from a chunk is garbage before V8 would move it. */
const CHUNK_BYTES = 32 * 1024;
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
  for (const lines of readLineGroups(fd, from, to)) yield* lines;
}

/** As `readFileLines`, with the lines that end in each chunk of the file given together. */
export function* readLineGroups(fd: number, from: number, to: number): Generator<FileLine[]> {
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
      const bytes = Buffer.concat([...pieces, chunk.subarray(0, lastFeed)]);
      yield splitLines(bytes, lineStart);

      pieces = [];
      lineStart = position + lastFeed + 1;
    }

    if (lastFeed + 1 < chunk.length) pieces.push(chunk.subarray(lastFeed + 1));
    position += chunk.length;
  }

  if (pieces.length === 0) return;
  const text = Buffer.concat(pieces).toString();
  yield [{ text, start: lineStart, end: position, terminated: false }];
}

/** `bytes` begin at `offset` in the file, and a line feed follows them. */
function splitLines(bytes: Buffer, offset: number): FileLine[] {
  const all = bytes.toString();
  const hasOneByteEach = all.length === bytes.length;
  let start = 0;

  return all.split("\n").map((text) => {
    const lineFeed = hasOneByteEach ? start + text.length : bytes.indexOf(LINE_FEED, start);
    const end = (lineFeed < 0 ? bytes.length : lineFeed) + 1;
    const line = { text, start: offset + start, end: offset + end, terminated: true };

    start = end;
    return line;
  });
}
