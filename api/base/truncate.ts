// Cutting text to a length. Lengths count UTF-16 code units, as `String.length` does.

/** How much of the room goes to the start of a text. The end gets more, as errors are there. */
const HEAD_SHARE = 0.4;
/** How much of either end may be given up so that it holds only whole lines. */
const WHOLE_LINE_SHARE = 0.2;

/** At most the first `length` units, never ending in half a character. */
export function headOf(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, Math.max(0, length)).replace(/[\ud800-\udbff]$/, "");
}

/** At most the last `length` units, never starting with half a character. */
export function tailOf(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(text.length - length).replace(/^[\udc00-\udfff]/, "");
}

/** The start of `head`, then `[note]` on a line of its own, then the end of `tail`, in `limit`. */
export function joinEnds(head: string, note: string, tail: string, limit: number): string {
  const middle = `\n[${note}]\n`;
  const room = Math.max(0, limit - middle.length);
  const start = headOf(head, Math.floor(room * HEAD_SHARE));
  const end = tailOf(tail, room - start.length);

  return headOf(dropPartialLastLine(start) + middle + dropPartialFirstLine(end), limit);
}

function dropPartialLastLine(text: string): string {
  const lastBreak = text.lastIndexOf("\n");
  return lastBreak > text.length * (1 - WHOLE_LINE_SHARE) ? text.slice(0, lastBreak) : text;
}

function dropPartialFirstLine(text: string): string {
  const firstBreak = text.indexOf("\n");
  return firstBreak < text.length * WHOLE_LINE_SHARE ? text.slice(firstBreak + 1) : text;
}

/** As many whole lines as fit in `limit`, then `[note]` if some did not fit or if `hasMore`. */
export function fitLines(lines: string[], limit: number, note: string, hasMore: boolean): string {
  const text = lines.join("\n");
  if (text.length <= limit && !hasMore) return text;

  const footer = `\n[${note}]`;
  const room = limit - footer.length;
  const lastBreak = text.length <= room ? text.length : text.lastIndexOf("\n", room);
  const kept = headOf(text, lastBreak < 0 ? room : lastBreak);
  return (kept + footer).trimStart();
}
