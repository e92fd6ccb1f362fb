import { readSync } from "node:fs";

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

/** Lines that follow each other from the offset `start`. `bytes` hold until the next is read. */
export interface LineGroup {
  lines: FileLine[];
  bytes: Buffer;
  start: number;
}

/**
 * Reads the lines between two byte offsets, as they are consumed. Unlike `readline`, it is
 * synchronous and gives each line's offsets, both of which the log needs.
 */
export function* readFileLines(fd: number, from: number, to: number): Generator<FileLine> {
  for (const { lines } of readLineGroups(fd, from, to)) yield* lines;
}

/** As `readFileLines`, with the lines that end in each chunk of the file given together. */
export function* readLineGroups(fd: number, from: number, to: number): Generator<LineGroup> {
  const usualBytes = Math.min(CHUNK_BYTES, Math.max(0, to - from));
  let chunkBytes = usualBytes;
  let buffer = Buffer.allocUnsafe(chunkBytes);

  for (let start = from; start < to; ) {
    if (buffer.length < chunkBytes) buffer = Buffer.allocUnsafe(chunkBytes);

    const wanted = Math.min(chunkBytes, to - start);
    const chunk = buffer.subarray(0, readSync(fd, buffer, 0, wanted, start));
    const end = start + chunk.length;
    const lastFeed = chunk.lastIndexOf(LINE_FEED);

    if (lastFeed >= 0) {
      // Decoding a chunk's whole lines in one call is several times faster than one by one.
      const lines = splitLines(chunk.subarray(0, lastFeed), start);
      yield { lines, bytes: chunk.subarray(0, lastFeed + 1), start };
      start += lastFeed + 1;
      chunkBytes = Math.max(usualBytes, chunkBytes >>> 1);
    } else if (chunk.length === wanted && end < to) {
      // The line is longer than the chunk.
      chunkBytes *= 2;
    } else {
      const line = { text: chunk.toString(), start, end, terminated: false };
      if (end > start) yield { lines: [line], bytes: chunk, start };
      return;
    }
  }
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
