// Shows as many lines of a text as fit, in time and memory that do not grow with its size.
import type { FileHandle } from "node:fs/promises";
import { TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { headOf } from "../base/truncate.ts";
import { findLineEnd, type LineRange, numberLine, toLf } from "./lines.ts";
import type { Encoding } from "./text-encoding.ts";

const SEEK_MS = 20_000;
const CHUNK_BYTES = 128 * 1024;
/** Past the page, lines are counted only this far. */
const MAX_COUNTED_CHARS = 4 * 1024 * 1024;
const FOOTER_CHARS = 220;
/** A whole file of up to this many lines is shown as it is, since they are easy to count. */
const MAX_UNNUMBERED_LINES = 10;

export interface PageRequest extends LineRange {
  /** The most characters in the page. */
  limit: number;
  /** The most characters in one line, which may be minified code or encoded data. */
  lineLimit: number;
  signal: AbortSignal;
}

export interface Page {
  text: string;
  /** The last line that it shows. Undefined when that is the last of the text. */
  lastLine?: number;
}

export type Chunks = AsyncIterable<string> | Iterable<string>;

/** Yields an open file's text, a chunk at a time. */
export async function* readChunks(file: FileHandle, encoding: Encoding): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);

  for (let position = 0; ; ) {
    const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
    yield decoder.decode(buffer.subarray(0, bytesRead), { stream: bytesRead > 0 });
    if (bytesRead === 0) return;

    position += bytesRead;
  }
}

/** Returns the requested lines that fit, numbered, with a footer that says how to go on. */
export async function readPage(chunks: Chunks, request: PageRequest): Promise<Page> {
  const { first, limit } = request;
  const { text: raw, total } = await scan(chunks, request);
  if (total === 0) return { text: "[The file is empty.]" };
  if (total !== undefined && first > total) {
    throw new Error(`The file ends at line ${total}. Give a start_line from 1 to ${total}.`);
  }

  const text = toLf(raw).replaceAll("\0", "\ufffd");
  const lines = takeLines(text, request, limit - FOOTER_CHARS);
  if (lines.length === 0) return cutLongLine(text, request, total);

  const lastShown = first + lines.length - 1;
  const lastLine = lastShown === total ? undefined : lastShown;
  if (first === 1 && lastLine === undefined) {
    return { text: lines.length <= MAX_UNNUMBERED_LINES ? text : lines.join("\n") };
  }

  const footer = `[Lines ${first}-${lastShown}${formatTotal(total)}.${formatNext(lastLine)}]`;
  return { text: `${lines.join("\n")}\n${footer}`, lastLine };
}

/**
 * Returns the text from line `first` on, to a little past what could fit, and the number of lines
 * if the end was reached.
 */
async function scan(
  chunks: Chunks,
  { first, limit, signal }: PageRequest,
): Promise<{ text: string; total?: number }> {
  const deadline = Date.now() + SEEK_MS;
  let text = "";
  let line = 1;
  let counted = 0;
  let endsWithBreak = true;

  for await (const chunk of chunks) {
    signal.throwIfAborted();

    let start = line >= first ? 0 : chunk.length;
    for (let at = chunk.indexOf("\n"); at >= 0; at = chunk.indexOf("\n", at + 1)) {
      if (++line === first) start = at + 1;
    }
    if (chunk) endsWithBreak = chunk.endsWith("\n");

    // Twice the limit, since each CRLF shrinks to one character.
    if (text.length <= 2 * limit) text += chunk.slice(start, start + 2 * limit + 1);
    else if (counted > MAX_COUNTED_CHARS) return { text };
    counted += chunk.length - start;

    if (line < first && Date.now() > deadline) {
      const advice = "Use execute with tail or sed.";
      throw new Error(`Line ${first} is too far into this file to reach in time. ${advice}`);
    }
  }

  return { text, total: endsWithBreak ? line - 1 : line };
}

function takeLines(text: string, { first, last, lineLimit }: PageRequest, room: number): string[] {
  const lines: string[] = [];
  let used = 0;

  for (let start = 0; start < text.length && first + lines.length <= last; ) {
    const end = findLineEnd(text, start);
    const line = numberLine(first + lines.length, text.slice(start, end).replace(/\n$/, ""));
    used += line.length + 1;
    if (used > room || line.length > lineLimit) break;

    lines.push(line);
    start = end;
  }

  return lines;
}

function cutLongLine(text: string, { first, lineLimit }: PageRequest, total?: number): Page {
  const room = lineLimit - FOOTER_CHARS - numberLine(first, "").length;
  const start = headOf(text, room);
  const lastLine = first === total ? undefined : first;

  const more = `sed -n ${first}p FILE | tail -c +${Buffer.byteLength(start) + 1} | head -c ${room}`;
  const problem = `Line ${first}${formatTotal(total)} is cut here.`;
  const footer = `[${problem} For more of it, execute: ${more}.${formatNext(lastLine)}]`;
  return { text: `${numberLine(first, start)}\n${footer}`, lastLine };
}

function formatTotal(total: number | undefined): string {
  return total === undefined ? "" : ` of ${total}`;
}

function formatNext(lastLine: number | undefined): string {
  return lastLine === undefined ? "" : ` Go on with start_line=${lastLine + 1}.`;
}
