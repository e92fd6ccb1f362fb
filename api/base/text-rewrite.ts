import { diffArrays } from "diff";
import { decodeHandWrittenText } from "./text-file.ts";

/**
 * A way to store text. A file is handled as "units": a string with one character for each byte, or
 * for each pair of bytes in UTF-16. Unlike decoded text, that turns back into the very same bytes.
 */
interface Encoding {
  readUnits(bytes: Buffer): string;
  writeUnits(units: string): Buffer;
  /** The units that store new text. */
  encode(text: string): string;
  /** Matches the byte order marks at the start of a file's units, if any. */
  marks: RegExp;
}

/** One line of a file, with its line end: as it reads, and as it is stored. */
interface Line {
  text: string;
  units: string;
}

const LINE_END = /\r\r?\n|\r|\n/;
const NON_ASCII = /[\x80-\uffff]+/g;

const UTF8: Encoding = {
  readUnits: (bytes) => bytes.toString("latin1"),
  writeUnits: (units) => Buffer.from(units, "latin1"),
  encode: (text) => Buffer.from(text).toString("latin1"),
  marks: /^(\xef\xbb\xbf)*/,
};

const WINDOWS_1252: Encoding = { ...UTF8, encode: encodeWindows1252 };

const UTF16_LE: Encoding = {
  readUnits: (bytes) => bytes.toString("utf16le"),
  writeUnits: (units) => Buffer.from(units, "utf16le"),
  encode: (text) => text,
  marks: /^\ufeff*/,
};

const UTF16_BE: Encoding = {
  ...UTF16_LE,
  readUnits: (bytes) => swapPairs(bytes).toString("utf16le"),
  writeUnits: (units) => swapPairs(Buffer.from(units, "utf16le")),
};

/**
 * Returns the bytes of a file that reads as `text`, which is an edit of what `original` reads as.
 * What the edit left alone keeps its bytes, even damaged ones, and what is new takes the file's
 * encoding and line ends.
 *
 * Returns undefined when no such bytes exist, as with Japanese in a Windows-1252 file. The caller
 * then refuses, or keeps a copy of the original and says so.
 */
export function rewriteText(original: Buffer | undefined, text: string): Buffer | undefined {
  const plain = Buffer.from(text);
  if (!original) return plain;

  const before = decodeHandWrittenText(original);
  for (const encoding of [UTF8, WINDOWS_1252, UTF16_LE, UTF16_BE]) {
    const bytes = rewriteIn(encoding, original, before, text);
    // Compared as UTF-8, in which a lone surrogate equals the U+FFFD that it is saved as.
    if (bytes && Buffer.from(decodeHandWrittenText(bytes)).equals(plain)) return bytes;
  }
  return undefined;
}

/** Undefined when `original` is not `before` in this encoding. */
function rewriteIn(
  encoding: Encoding,
  original: Buffer,
  before: string,
  after: string,
): Buffer | undefined {
  const units = encoding.readUnits(original);
  if (!encoding.writeUnits(units).equals(original)) return undefined;

  const marks = encoding.marks.exec(units)?.[0] ?? "";
  const dosEndMark = units.endsWith("\x1a") ? "\x1a" : "";
  const body = units.slice(marks.length, units.length - dosEndMark.length);
  if (getAsciiOutline(body) !== getAsciiOutline(before)) return undefined;

  const stored = splitLines(body);
  const lines = splitLines(before).map((text, at) => ({ text, units: stored[at] ?? "" }));
  return encoding.writeUnits(marks + applyEdit(encoding, lines, after) + dosEndMark);
}

/** Returns the units of `after`, taking from `lines` all that the two have in common. */
function applyEdit(encoding: Encoding, lines: Line[], after: string): string {
  const before = lines.map((line) => line.text);
  const output: string[] = [];
  const removed: Line[] = [];
  const added: { at: number; text: string; lineEnd: string }[] = [];
  let lineEnd = findLineEnd(lines[0]) ?? "\n";
  let consumed = 0;

  for (const change of diffArrays(before, splitLines(after))) {
    for (const text of change.value) {
      const line = change.added ? undefined : lines[consumed++];
      lineEnd = findLineEnd(line) ?? lineEnd;

      if (!line) added.push({ at: output.push("") - 1, text, lineEnd });
      else if (change.removed) removed.push(line);
      else output.push(line.units);
    }
  }

  // A line that was only partly changed, or moved, gets its old non-ASCII bytes back.
  const runs = collectNonAsciiRuns(removed);
  for (const { at, text, lineEnd } of added) {
    output[at] = text
      .replace(NON_ASCII, (run) => runs.get(run)?.shift() ?? encoding.encode(run))
      .replace(/\n$/, lineEnd);
  }
  return output.join("");
}

/** Maps each run of non-ASCII text to the units that stored it, in order of appearance. */
function collectNonAsciiRuns(lines: Line[]): Map<string, string[]> {
  const runs = new Map<string, string[]>();
  for (const { text, units } of lines) {
    const stored = units.match(NON_ASCII) ?? [];
    for (const [at, run] of (text.match(NON_ASCII) ?? []).entries()) {
      const list = runs.get(run) ?? [];
      list.push(stored[at] ?? "");
      runs.set(run, list);
    }
  }
  return runs;
}

/** What a text and its units have in common: the ASCII, and where the rest stands. */
function getAsciiOutline(text: string): string {
  return text.replace(NON_ASCII, "\x80").split(LINE_END).join("\n");
}

function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\r?\n|\r|\n)|[^\r\n]+/g) ?? [];
}

function findLineEnd(line: Line | undefined): string | undefined {
  return line?.units.match(LINE_END)?.[0];
}

function swapPairs(bytes: Buffer): Buffer {
  return Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2))).swap16();
}

/** The decoder's inverse. A character with no byte becomes "?", and so fails to read back. */
function encodeWindows1252(text: string): string {
  const upperHalf = Array.from({ length: 0x80 }, (_, at) =>
    decodeHandWrittenText(Buffer.of(0x80 + at)),
  );
  return text.replace(/[\x80-\uffff]/g, (character) => {
    const at = upperHalf.indexOf(character);
    return at < 0 ? "?" : String.fromCharCode(0x80 + at);
  });
}
