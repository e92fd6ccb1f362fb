import type { SearchMatch } from "../../contract/search.ts";
import type { Speech } from "./speech.ts";
import type { Word } from "./words.ts";

const MAX_LINE_LENGTH = 200;
/** How much of a long line is shown before the word. */
const LEAD_LENGTH = 40;

/**
 * Returns the first line that has the most of the words, or undefined unless every word was said
 * somewhere.
 */
export function findMatch(
  speech: Iterable<Speech>,
  words: readonly Word[],
): SearchMatch | undefined {
  const missing = new Set(words);
  let best: { match: SearchMatch; count: number } | undefined;

  for (const { text, ...place } of speech) {
    if (!words.some(({ pattern }) => pattern.test(text))) continue;

    for (const line of text.split("\n")) {
      const found = words.filter(({ pattern }) => pattern.test(line));
      for (const word of found) missing.delete(word);
      if (found.length <= (best?.count ?? 0)) continue;

      best = { match: { line: cutLine(line, found), ...place }, count: found.length };
      if (found.length === words.length) return best.match;
    }
  }
  return missing.size === 0 ? best?.match : undefined;
}

/** Cuts a long line to the part where the first of the words is. */
function cutLine(wholeLine: string, words: readonly Word[]): string {
  const line = wholeLine.trim();
  if (line.length <= MAX_LINE_LENGTH) return line;

  const first = Math.min(...words.map(({ pattern }) => line.search(pattern)));
  const start = Math.max(first - LEAD_LENGTH, 0);
  const end = start + MAX_LINE_LENGTH;

  // A cut may fall inside a character that takes two code units.
  const part = line.slice(start, end).replace(/\p{Surrogate}/gu, "");
  return `${start > 0 ? "…" : ""}${part}${end < line.length ? "…" : ""}`;
}
