import type { Message } from "../../contract/messages.ts";
import { endsOf, fairCap } from "./split.ts";

const LEAST_ENTRY_BYTES = 160;

function entryOf({ role, text, tool_calls = [], images = [] }: Message): string {
  const calls = tool_calls.map((call) => `(calls ${call.name} ${JSON.stringify(call.arguments)})`);
  const said = [text, ...calls, ...images.map(({ name }) => `(image ${name})`)]
    .filter(Boolean)
    .join("\n");
  return said && `${role}: ${said}`;
}

/**
 * Messages as plain text within `bytes`, without reasoning. The first, which is the task or the last summary, may take
 * a third. Of the others the longest are cut first, and then the oldest are left out.
 */
export function transcriptOf(messages: readonly Message[], bytes: number): string {
  const [opening = "", ...entries] = messages.map(entryOf).filter(Boolean);
  const sizeOf = (entry: string): number => Buffer.byteLength(entry) + 1;
  const first = endsOf(
    opening,
    Math.max(bytes / 3, bytes - entries.reduce((sum, entry) => sum + sizeOf(entry), 0)),
  );
  const room = bytes - sizeOf(first);
  let left = room;
  const gap = entries.findLastIndex((entry) => {
    left -= Math.min(sizeOf(entry), LEAST_ENTRY_BYTES);
    return left < 0;
  });
  const shown = entries.slice(gap + 1);
  const cap = fairCap(shown.map(sizeOf), room);
  const missing = gap < 0 ? [] : [`(${gap + 1} messages left out)`];
  return [first, ...missing, ...shown.map((entry) => endsOf(entry, cap - 1))].join("\n");
}
