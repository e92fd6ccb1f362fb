// Positions and line endings in a text. Lines count from 1, and only LF ends one.

/** Both ends are included. */
export interface LineRange {
  first: number;
  last: number;
}

/** Returns "line 3" or "lines 3-5". */
export function formatLineRange({ first, last }: LineRange): string {
  return first === last ? `line ${first}` : `lines ${first}-${last}`;
}

/** Returns a line as the model is shown it: after its number and a tab. */
export function numberLine(number: number, line: string): string {
  return `${number}\t${line}`;
}

/** The reverse of `numberLine`. A line with no number is left as it is. */
export function removeLineNumber(line: string): string {
  return line.replace(/^\d+\t/, "");
}

/** Turns each CRLF into LF. */
export function toLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Returns the number of the line that holds `offset`. */
export function getLineNumber(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** A last line counts whether or not it has an ending. */
export function countLines(text: string): number {
  return text === "" ? 0 : getLineNumber(text, text.length - 1);
}

/** Returns the offset after the line that holds `offset`, its ending included. */
export function findLineEnd(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

/** Returns the offset at which a line starts, or the text's length if it has no such line. */
export function findLineStart(text: string, line: number): number {
  let offset = 0;
  for (let at = 1; at < line && offset < text.length; at++) offset = findLineEnd(text, offset);
  return offset;
}

/** Counts the characters that two texts share at the start, and then of the rest at the end. */
export function measureCommonEnds(a: string, b: string): { prefix: number; suffix: number } {
  const shorter = Math.min(a.length, b.length);

  let prefix = 0;
  while (prefix < shorter && a.charCodeAt(prefix) === b.charCodeAt(prefix)) prefix++;

  let suffix = 0;
  const matchesAtEnd = (): boolean =>
    a.charCodeAt(a.length - 1 - suffix) === b.charCodeAt(b.length - 1 - suffix);
  while (prefix + suffix < shorter && matchesAtEnd()) suffix++;

  return { prefix, suffix };
}

/**
 * Returns a function that tells how the line at an offset ends. It must be given rising offsets.
 * A last line with no ending follows the one before it.
 */
export function createEndingFinder(text: string): (offset: number) => string {
  const lastBreak = text.lastIndexOf("\n");
  let nextBreak = -1;

  return (offset) => {
    if (nextBreak < offset) nextBreak = text.indexOf("\n", Math.min(offset, lastBreak));
    return text[nextBreak - 1] === "\r" ? "\r\n" : "\n";
  };
}

/**
 * Ends each line of `text`, which has LF endings, like the equal line of `replaced`. A line that
 * has no equal ends like the one in its place, or else with `fallback`.
 */
export function copyLineEndings(text: string, replaced: string, fallback: string): string {
  if (!text.includes("\n")) return text;

  const byPosition: string[] = [];
  const byContent = new Map<string, string[]>();
  for (const line of replaced.split("\n").slice(0, -1)) {
    const ending = line.endsWith("\r") ? "\r\n" : "\n";
    const content = line.replace(/\r$/, "");
    const endings = byContent.get(content) ?? [];
    endings.push(ending);
    byContent.set(content, endings);
    byPosition.push(ending);
  }

  const lines = text.split("\n");
  const unended = lines.pop();

  // With as many lines as before, a line's place says which it is, even among equal lines.
  if (lines.length === byPosition.length) byContent.clear();

  const ended = lines.map(
    (line, index) => line + (byContent.get(line)?.shift() ?? byPosition[index] ?? fallback),
  );
  return ended.join("") + unended;
}
