import { toOneLine } from "../io/escape.ts";
import type { ListRow } from "./filter-list.ts";
import type { Theme } from "./theme.ts";

/** How much of a message shows before a match that is far into it. */
const LEAD_LENGTH = 20;

/** Returns a row for each different message of the history, with the newest first. */
export function toHistoryRows(history: string[], theme: Theme): ListRow[] {
  return [...new Set(history.toReversed())].map((text) => ({
    value: text,
    searchText: text,

    render({ width, isSelected, words }) {
      const line = getExcerpt(text, words[0] ?? "", width);
      return isSelected ? theme.accent(`❯ ${line}`) : `  ${line}`;
    },
  }));
}

/** Returns a line's worth of a message: its start, unless the word would then be out of view. */
function getExcerpt(text: string, word: string, width: number): string {
  const index = text.toLowerCase().indexOf(word);
  const start = index + word.length < width - LEAD_LENGTH ? 0 : Math.max(0, index - LEAD_LENGTH);

  const excerpt = toOneLine(text.slice(start, start + width).replace(/\s+/g, " "));
  return start === 0 ? excerpt : `…${excerpt}`;
}
