import type { Message } from "../../contract/messages.ts";
import { findFairCap, truncateMiddle } from "./truncate.ts";

/** An entry is left out rather than cut to less than this. */
const MIN_ENTRY_BYTES = 160;

/**
 * Writes messages as plain text within `bytes`, without reasoning. The first, which is the task or
 * the last summary, may take a third. Of the others the longest are cut first, and then the oldest
 * are left out.
 */
export function formatTranscript(messages: readonly Message[], bytes: number): string {
  const [opening = "", ...entries] = messages.map(formatEntry).filter(Boolean);
  const entryBytes = entries.reduce((sum, entry) => sum + measureLine(entry), 0);
  const first = truncateMiddle(opening, Math.max(bytes / 3, bytes - entryBytes));

  const bytesLeft = bytes - measureLine(first);
  const omitted = countOmitted(entries, bytesLeft);
  const shown = entries.slice(omitted);
  const cap = findFairCap(shown.map(measureLine), bytesLeft);

  const gap = omitted > 0 ? [`(${omitted} messages left out)`] : [];
  return [first, ...gap, ...shown.map((entry) => truncateMiddle(entry, cap - 1))].join("\n");
}

function formatEntry({ role, text, tool_calls = [], images = [] }: Message): string {
  const calls = tool_calls.map((call) => `(calls ${call.name} ${JSON.stringify(call.arguments)})`);
  const pictures = images.map(({ name }) => `(image ${name})`);
  const content = [text, ...calls, ...pictures].filter(Boolean).join("\n");
  return content ? `${role}: ${content}` : "";
}

function measureLine(entry: string): number {
  return Buffer.byteLength(entry) + 1;
}

/** Counts the oldest entries that must go for the rest to fit, when cut as far as is useful. */
function countOmitted(entries: string[], bytes: number): number {
  let left = bytes;
  for (const [index, entry] of [...entries.entries()].reverse()) {
    left -= Math.min(measureLine(entry), MIN_ENTRY_BYTES);
    if (left < 0) return index + 1;
  }
  return 0;
}
