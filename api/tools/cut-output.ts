import { messageOf } from "../contract/refusal.ts";
import { blobPath, putBlob } from "../store/blobs.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

/** At most the first `length` UTF-16 units, never ending in half a character. */
export function headOf(text: string, length: number): string {
  return text.length <= length
    ? text
    : text.slice(0, Math.max(0, length)).replace(/[\ud800-\udbff]$/, "");
}

/** At most the last `length` UTF-16 units, never starting with half a character. */
export function tailOf(text: string, length: number): string {
  return text.length <= length
    ? text
    : text.slice(text.length - length).replace(/^[\udc00-\udfff]/, "");
}

/** The start of `head` and the end of `tail` around a note, within `limit`. The end gets more: errors are there. */
export function joinEnds(head: string, note: string, tail: string, limit: number): string {
  const middle = `\n[${note}]\n`;
  const room = Math.max(0, limit - middle.length);
  const start = headOf(head, Math.floor(room * 0.4));
  const end = tailOf(tail, room - start.length);
  // Whole lines where that costs little.
  const lastBreak = start.lastIndexOf("\n");
  const firstBreak = end.indexOf("\n");
  const before = lastBreak > start.length * 0.8 ? start.slice(0, lastBreak) : start;
  const after = firstBreak < end.length * 0.2 ? end.slice(firstBreak + 1) : end;
  return headOf(before + middle + after, limit);
}

export function cutNote(size: string, path: string): string {
  return `Cut here. All ${size} are in ${path}; use read or grep on it.`;
}

/** Keeps a result within `max_tool_output_chars`: the model gets both ends, and the path of the whole. */
export function cutOutput(
  result: ToolResult,
  context: Pick<ToolContext, "sessionDir" | "config">,
): ToolResult {
  const { text } = result;
  const limit = context.config.max_tool_output_chars;
  if (text.length <= limit) return result;
  try {
    const outputId = result.outputId ?? putBlob(context.sessionDir, text);
    const note = cutNote(`${text.length} characters`, blobPath(context.sessionDir, outputId));
    return { ...result, text: joinEnds(text, note, text, limit), outputId };
  } catch (error) {
    return {
      ...result,
      text: joinEnds(text, `Cut here. The rest was not saved: ${messageOf(error)}`, text, limit),
    };
  }
}

/** As many whole lines as fit in `limit`, then `note` if some did not or if `hasMore`. */
export function fitLines(lines: string[], limit: number, note: string, hasMore: boolean): string {
  const text = lines.join("\n");
  if (text.length <= limit && !hasMore) return text;
  const room = limit - note.length - 3;
  const lastBreak = text.length <= room ? text.length : text.lastIndexOf("\n", room);
  return `${headOf(text, lastBreak < 0 ? room : lastBreak)}\n[${note}]`.trimStart();
}
