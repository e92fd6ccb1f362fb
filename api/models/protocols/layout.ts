import { countOf, type Json } from "../../base/json.ts";
import { hasWords } from "./history.ts";

/**
 * An assistant message's parts in the order in which its host wrote them. `layout` holds the signed blocks whole, and
 * a `text` (with its length) or a `tool_use` block for each place that the text and the calls had between them.
 */
export function inLayout(
  layout: readonly Json[],
  text: string,
  calls: readonly Json[],
  textPart: (part: string, place: Json) => Json,
): Json[] {
  const callsLeft = [...calls];
  const spoken = (part: string, place: Json): Json[] =>
    hasWords(part) ? [textPart(part, place)] : [];
  let used = 0;
  const placed = layout.flatMap((block): Json[] => {
    if (block.type === "tool_use") return callsLeft.splice(0, 1);
    if (block.type !== "text") return [block];
    const start = used;
    used += countOf(block.length) ?? 0;
    return spoken(text.slice(start, used), block);
  });
  return [...placed, ...spoken(text.slice(used), {}), ...callsLeft];
}
