import { codeUnits } from "./text-encoding.ts";

const MAX_REPLACEMENTS = 20_000;
const MAX_INSERTED_CHARS = 8 * 1024 * 1024;

export interface Replacement {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

/** From 1, and inclusive. */
export interface Lines {
  first: number;
  last: number;
}

export interface Replaced {
  bytes: Buffer;
  count: number;
  /** Where the first match starts. */
  line: number;
}

export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

/** Replaces text in a file's bytes, and changes no others. LF in `old_text` matches either line ending. */
export function replaceText(
  bytes: Buffer,
  { old_text, new_text, replace_all }: Replacement,
  lines?: Lines,
): Replaced {
  const { content, from, toBytes } = codeUnits(bytes);
  const [wanted, given] = [from(old_text), from(new_text)];
  // `read` never shows CRLF, so a model that writes it where the file has it means those very bytes.
  const isLiteral = wanted.includes("\r\n") && content.includes(wanted);
  const [text, before, after] = isLiteral
    ? [content, wanted, given]
    : [withLf(content), withLf(wanted), withLf(given)];
  if (before === after)
    throw new Error("old_text and new_text are the same. Put the changed text in new_text.");
  const starts = findMatches(text, before, replace_all === true, lines);
  const [first] = starts;
  if (first === undefined) {
    const where = lines && text.includes(before) && lineAt(text, text.indexOf(before));
    if (where)
      throw new Error(
        `old_text is not in those lines, but at line ${where}. Leave out start_line and end_line.`,
      );
    throw new Error(`old_text was not found. ${whyNoMatch(text, before, old_text)}`);
  }
  if (starts.length * after.length > MAX_INSERTED_CHARS) {
    throw new Error(
      `That would insert over ${MAX_INSERTED_CHARS / 2 ** 20} MiB. Use execute with a script for this.`,
    );
  }

  const offsetOf = isLiteral ? (offset: number): number => offset : offsetsWithCr(content);
  const endingAt = lineEndings(content);
  // What both texts start and end with is left alone, so that its line endings stay as they are.
  const { lead, trail } = sharedEnds(before, after);
  const middle = after.slice(lead, after.length - trail);
  const parts: string[] = [];
  let kept = 0;
  for (const start of starts) {
    const cutFrom = offsetOf(start + lead);
    const cutTo = offsetOf(start + before.length - trail);
    const inserted = isLiteral
      ? middle
      : withEndings(middle, content.slice(cutFrom, cutTo), endingAt(cutTo));
    parts.push(content.slice(kept, cutFrom), inserted);
    kept = cutTo;
  }
  parts.push(content.slice(kept));
  return { bytes: toBytes(parts.join("")), count: starts.length, line: lineAt(text, first) };
}

/** Where a line starts, or the text's length when it has no such line. */
export function startOfLine(text: string, line: number): number {
  let at = 0;
  for (let left = line - 1; left > 0 && at < text.length; left--)
    at = text.indexOf("\n", at) + 1 || text.length;
  return at;
}

function findMatches(
  whole: string,
  wanted: string,
  all: boolean,
  lines: Lines | undefined,
): number[] {
  const text = lines ? whole.slice(0, startOfLine(whole, lines.last + 1)) : whole;
  const from = startOfLine(text, lines?.first ?? 1);
  const starts: number[] = [];
  // Without replace_all, a match that overlaps another is as ambiguous as any.
  for (
    let at = text.indexOf(wanted, from);
    at >= 0;
    at = text.indexOf(wanted, at + (all ? wanted.length : 1))
  ) {
    if (starts.push(at) > (all ? MAX_REPLACEMENTS : 4)) break;
  }
  if (starts.length > MAX_REPLACEMENTS) {
    throw new Error(
      `old_text occurs over ${MAX_REPLACEMENTS} times. Use execute with sed for this.`,
    );
  }
  if (starts.length > 1 && !all) {
    const lines = [...new Set(starts.map((start) => lineAt(text, start)))].join(", ");
    throw new Error(
      `old_text occurs more than once (line ${lines}). Add nearby text to pick one, or set replace_all.`,
    );
  }
  return starts;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

function whyNoMatch(text: string, wanted: string, original: string): string {
  if (original.includes("\ufffd"))
    return "\ufffd stands for bytes that are not UTF-8: choose old_text without it.";
  const lines = wanted.split("\n", 20).map((line) => line.trim());
  const [longest] = lines
    .filter((line) => line.length > 3 && text.includes(line))
    .sort((a, b) => b.length - a.length);
  if (longest === undefined) return "Read the file again, and copy the text exactly.";
  const line = lineAt(text, text.indexOf(longest));
  return `Part of it is at line ${line}. Read the file there, and copy the text exactly, with its spaces and tabs.`;
}

/** Maps rising offsets in `withLf(content)` back to `content`. */
function offsetsWithCr(content: string): (offset: number) => number {
  let skipped = 0;
  let next = content.indexOf("\r\n");
  return (offset) => {
    for (; next >= 0 && next < offset + skipped; next = content.indexOf("\r\n", next + 2))
      skipped++;
    return offset + skipped;
  };
}

/** For rising offsets, how the line there ends; a last line with no ending follows the one before it. */
export function lineEndings(content: string): (offset: number) => string {
  const last = content.lastIndexOf("\n");
  let next = -1;
  return (offset) => {
    if (next < offset) next = offset > last ? last : content.indexOf("\n", offset);
    return content[next - 1] === "\r" ? "\r\n" : "\n";
  };
}

/** How many characters two texts share at the start, and how many of the rest at the end. */
export function sharedEnds(a: string, b: string): { lead: number; trail: number } {
  const most = Math.min(a.length, b.length);
  let lead = 0;
  let trail = 0;
  while (lead < most && a.charCodeAt(lead) === b.charCodeAt(lead)) lead++;
  while (
    lead + trail < most &&
    a.charCodeAt(a.length - 1 - trail) === b.charCodeAt(b.length - 1 - trail)
  )
    trail++;
  return { lead, trail };
}

/** Ends each line of `text` like the same line of `replaced`, else like the one in its place, else with `usual`. */
export function withEndings(text: string, replaced: string, usual: string): string {
  if (!text.includes("\n")) return text;
  const inPlace: string[] = [];
  const byLine = new Map<string, string[]>();
  for (const line of replaced.split("\n").slice(0, -1)) {
    const ending = line.endsWith("\r") ? "\r\n" : "\n";
    const bare = line.slice(0, line.length + 1 - ending.length);
    inPlace.push(ending);
    if (!byLine.get(bare)?.push(ending)) byLine.set(bare, [ending]);
  }
  const lines = text.split("\n");
  const unended = lines.pop();
  // With as many lines as before, each one's place says which it is, even among lines that read the same.
  if (lines.length === inPlace.length) byLine.clear();
  return (
    lines
      .map((line, index) => line + (byLine.get(line)?.shift() ?? inPlace[index] ?? usual))
      .join("") + unended
  );
}
