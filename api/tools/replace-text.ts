import { explainMismatch } from "./explain-mismatch.ts";
import {
  copyLineEndings,
  createEndingFinder,
  findLineStart,
  getLineNumber,
  type LineRange,
  measureCommonEnds,
  toLf,
} from "./lines.ts";
import { decodeFile, toRawText } from "./text-encoding.ts";

const MAX_REPLACEMENTS = 20_000;
const MAX_INSERTED_CHARS = 8 * 1024 * 1024;
/** How many places are named when `old_text` is ambiguous. */
const MAX_NAMED_MATCHES = 5;

export interface Replacement {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
  /** The model may not read the file, so an error must not quote it. */
  isConfidential?: boolean;
}

export interface ReplacedText {
  bytes: Buffer;
  count: number;
  /** Where the first match starts. */
  line: number;
}

/** A search for `from` in `text`, to put `to` in its place. All three are raw text. */
interface Search {
  text: string;
  from: string;
  to: string;
  /** Whether line endings must match exactly. If not, all three have LF for CRLF. */
  isExact: boolean;
}

/**
 * Replaces text in a file's bytes, and changes no others. LF in `old_text` matches either line
 * ending. With `range`, only those lines are searched.
 */
export function replaceText(bytes: Buffer, edit: Replacement, range?: LineRange): ReplacedText {
  const { content, encode, toBytes } = toRawText(bytes);
  const search = createSearch(content, encode(edit.old_text), encode(edit.new_text));
  if (search.from === search.to) {
    throw new Error("old_text and new_text are the same. Put the changed text in new_text.");
  }

  const starts = findMatches(search, edit.replace_all === true, range);
  const [first] = starts;
  if (first === undefined) throw createNotFoundError(search, bytes, edit);
  if (starts.length * search.to.length > MAX_INSERTED_CHARS) {
    const size = `${MAX_INSERTED_CHARS / 2 ** 20} MiB`;
    throw new Error(`That would insert over ${size}. Use execute with a script for this.`);
  }

  const edited = replaceMatches(content, search, starts);
  return { bytes: toBytes(edited), count: starts.length, line: getLineNumber(search.text, first) };
}

function createSearch(content: string, from: string, to: string): Search {
  // `read` never shows CRLF, so a model that writes it where the file has it means those bytes.
  const isExact = from.includes("\r\n") && content.includes(from);
  if (isExact) return { text: content, from, to, isExact };

  return { text: toLf(content), from: toLf(from), to: toLf(to), isExact };
}

/** Returns where the matches start. Throws if there are too many. */
function findMatches(search: Search, findsAll: boolean, range: LineRange | undefined): number[] {
  const { from } = search;
  const text = range
    ? search.text.slice(0, findLineStart(search.text, range.last + 1))
    : search.text;
  // Without replace_all, a match that overlaps another is as ambiguous as any.
  const step = findsAll ? from.length : 1;
  const enough = findsAll ? MAX_REPLACEMENTS + 1 : MAX_NAMED_MATCHES;

  const starts: number[] = [];
  let start = text.indexOf(from, findLineStart(text, range?.first ?? 1));
  while (start >= 0 && starts.length < enough) {
    starts.push(start);
    start = text.indexOf(from, start + step);
  }

  if (starts.length > MAX_REPLACEMENTS) {
    const advice = "Use execute with sed for this.";
    throw new Error(`old_text occurs over ${MAX_REPLACEMENTS} times. ${advice}`);
  }
  if (starts.length > 1 && !findsAll) {
    const lines = [...new Set(starts.map((offset) => getLineNumber(text, offset)))].join(", ");
    const advice = "Add nearby text to pick one, or set replace_all.";
    throw new Error(`old_text occurs more than once (line ${lines}). ${advice}`);
  }
  return starts;
}

function createNotFoundError({ text, from }: Search, bytes: Buffer, edit: Replacement): Error {
  if (edit.isConfidential) return new Error("old_text was not found.");

  const outsideRange = text.indexOf(from);
  if (outsideRange >= 0) {
    const line = getLineNumber(text, outsideRange);
    const advice = "Leave out start_line and end_line.";
    return new Error(`old_text is not in those lines, but at line ${line}. ${advice}`);
  }

  const advice = explainMismatch(toLf(decodeFile(bytes)), toLf(edit.old_text));
  return new Error(`old_text was not found. ${advice}`);
}

function replaceMatches(content: string, { from, to, isExact }: Search, starts: number[]): string {
  const toContentOffset = isExact ? (offset: number): number => offset : createOffsetMap(content);
  const findEnding = createEndingFinder(content);

  // What both texts start and end with is left alone, so that its line endings stay as they are.
  const { prefix, suffix } = measureCommonEnds(from, to);
  const middle = to.slice(prefix, to.length - suffix);

  const parts: string[] = [];
  let position = 0;
  for (const start of starts) {
    const cutStart = toContentOffset(start + prefix);
    const cutEnd = toContentOffset(start + from.length - suffix);
    const removed = content.slice(cutStart, cutEnd);

    parts.push(content.slice(position, cutStart));
    parts.push(isExact ? middle : copyLineEndings(middle, removed, findEnding(cutEnd)));
    position = cutEnd;
  }

  return parts.join("") + content.slice(position);
}

/** Returns a function that maps rising offsets in `toLf(content)` back to `content`. */
function createOffsetMap(content: string): (offset: number) => number {
  let returnsPassed = 0;
  let nextReturn = content.indexOf("\r\n");

  return (offset) => {
    while (nextReturn >= 0 && nextReturn < offset + returnsPassed) {
      returnsPassed++;
      nextReturn = content.indexOf("\r\n", nextReturn + 2);
    }
    return offset + returnsPassed;
  };
}
