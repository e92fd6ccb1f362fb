import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { UnfoldedContext } from "../content/fold.tsx";
import { createWordPattern } from "../state/session-search.ts";

/** Sent up the page, with the rectangle that must come into view. */
export const REVEAL_EVENT = "chi-reveal";

function findWords(within: Element, words: string): Range[] {
  const pattern = createWordPattern(words);
  const texts = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  const ranges: Range[] = [];

  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    for (const { 0: word, index } of node.textContent?.matchAll(pattern) ?? []) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      ranges.push(range);
    }
  }
  return ranges;
}

/** The part of a conversation that a search found: unfolded, in view, and with the words marked. */
export function Found({ words, children }: { words: string; children: ComponentChildren }): VNode {
  const holder = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    // A frame later the scroller has made its own first move, and the text has been drawn.
    const frame = requestAnimationFrame(() => {
      if (!holder.current) return;

      const ranges = findWords(holder.current, words);
      const detail = (ranges[0] ?? holder.current).getBoundingClientRect();
      holder.current.dispatchEvent(new CustomEvent(REVEAL_EVENT, { bubbles: true, detail }));
      CSS.highlights?.set("found", new Highlight(...ranges.slice(0, 1000)));
    });

    return () => {
      cancelAnimationFrame(frame);
      CSS.highlights?.delete("found");
    };
  }, [words]);

  return (
    <div ref={holder} class="found">
      <UnfoldedContext.Provider value={true}>{children}</UnfoldedContext.Provider>
    </div>
  );
}
