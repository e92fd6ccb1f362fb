import type { FileHandle } from "node:fs/promises";
import { headOf } from "../base/truncate.ts";
import type { Encoding } from "./text-encoding.ts";

const SEEK_MS = 20_000;
/** Past the page, lines are counted only this far, so that a page of a huge file costs no more than one of a small. */
const COUNTED_CHARS = 4 * 1024 * 1024;
const FOOTER_CHARS = 220;

export interface PageRequest {
  first: number;
  last: number;
  limit: number;
  encoding: Encoding;
  signal: AbortSignal;
}

async function* pieces(file: FileHandle, encoding: Encoding): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  const buffer = Buffer.allocUnsafe(128 * 1024);
  for (let position = 0; ; ) {
    const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
    position += bytesRead;
    yield decoder.decode(buffer.subarray(0, bytesRead), { stream: bytesRead > 0 });
    if (bytesRead === 0) return;
  }
}

/** The text from line `first` on, a little past what could fit, and the number of lines if the end was reached. */
async function scan(
  file: FileHandle,
  request: PageRequest,
): Promise<{ text: string; total?: number }> {
  const { first, limit, encoding, signal } = request;
  const deadline = Date.now() + SEEK_MS;
  let text = "";
  let line = 1;
  let seen = 0;
  let endsLine = true;
  for await (const piece of pieces(file, encoding)) {
    signal.throwIfAborted();
    let start = line >= first ? 0 : piece.length;
    for (let at = piece.indexOf("\n"); at >= 0; at = piece.indexOf("\n", at + 1)) {
      if (++line === first) start = at + 1;
    }
    if (piece) endsLine = piece.endsWith("\n");
    // Twice the limit, since each CRLF shrinks to one character.
    if (text.length <= 2 * limit) text += piece.slice(start);
    else if (seen > COUNTED_CHARS) return { text };
    seen += piece.length - start;
    if (line < first && Date.now() > deadline) {
      throw new Error(
        `Line ${first} is too far into this file to reach in time. Use execute with tail or sed.`,
      );
    }
  }
  return { text, total: endsLine ? line - 1 : line };
}

/** Lines `first` to `last`, or as many as fit in `limit` characters, with a footer that says how to go on. */
export async function readPage(file: FileHandle, request: PageRequest): Promise<string> {
  const { first, last, limit } = request;
  const { text: raw, total } = await scan(file, request);
  if (total === 0) return "[The file is empty.]";
  if (total !== undefined && first > total) {
    throw new Error(`The file ends at line ${total}. Give a start_line from 1 to ${total}.`);
  }
  const text = raw.replaceAll("\r\n", "\n").replaceAll("\0", "\ufffd");
  if (first === 1 && total !== undefined && last >= total && text.length <= limit) return text;

  const room = limit - FOOTER_CHARS;
  const of = total === undefined ? "" : ` of ${total}`;
  const onward = (line: number): string =>
    line === total ? "" : ` Go on with start_line=${line + 1}.`;
  let end = 0;
  let line = first - 1;
  while (line < last && end < text.length) {
    const next = text.indexOf("\n", end) + 1 || text.length;
    if (next > room) break;
    end = next;
    line++;
  }
  if (line >= first)
    return `${text.slice(0, end).replace(/\n$/, "")}\n[Lines ${first}-${line}${of}.${onward(line)}]`;
  const start = headOf(text, room);
  const more = `sed -n ${first}p FILE | tail -c +${Buffer.byteLength(start) + 1} | head -c ${room}`;
  return `${start}\n[Line ${first}${of} is cut here. For more of it, execute: ${more}.${onward(first)}]`;
}
