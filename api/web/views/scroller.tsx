import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { REVEAL_EVENT } from "./found.tsx";

const END_TOLERANCE_PX = 8;

interface ScrollerProps {
  /** Changes when content is added at the top. */
  first: number | undefined;
  /** Changes when the end must come into view. */
  jumps: number;
  children: ComponentChildren;
}

/** Follows the end of its content, until the person scrolls up or unfolds something. */
export function Scroller({ first, jumps, children }: ScrollerProps): VNode {
  const frame = useRef<HTMLElement>(null);
  const position = useRef({ following: true, top: 0, fromEnd: 0 });
  const [isAwayFromEnd, setAwayFromEnd] = useState(false);

  const recordPosition = (): void => {
    if (!frame.current) return;

    const { scrollTop, scrollHeight, clientHeight } = frame.current;
    const atEnd = scrollHeight - scrollTop - clientHeight < END_TOLERANCE_PX;
    // Content that grows moves the end away too, but only the person moves the top up.
    const following = atEnd || (position.current.following && scrollTop >= position.current.top);
    position.current = { following, top: scrollTop, fromEnd: scrollHeight - scrollTop };
    setAwayFromEnd(!following);
  };

  const scrollToEnd = (): void => {
    frame.current?.scrollTo(0, frame.current.scrollHeight);
    recordPosition();
  };

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;

    const sizes = new ResizeObserver(() =>
      position.current.following ? scrollToEnd() : recordPosition(),
    );
    for (const watched of [element, ...element.children]) sizes.observe(watched);
    element.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest(".fold-line"))
        position.current.following = false;
    });
    element.addEventListener(REVEAL_EVENT, (event) => {
      if (!(event instanceof CustomEvent)) return;

      const { top, height } = element.getBoundingClientRect();
      position.current.following = false;
      element.scrollBy(0, event.detail.top - top - height / 3);
      recordPosition();
    });
    return () => sizes.disconnect();
  }, []);

  // What is being read stays in place when content is added above it.
  useLayoutEffect(
    () => frame.current?.scrollTo(0, frame.current.scrollHeight - position.current.fromEnd),
    [first],
  );
  useLayoutEffect(scrollToEnd, [jumps]);

  return (
    <div class="scroller">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus */}
      <section ref={frame} aria-label="Conversation" tabIndex={0} onScroll={recordPosition}>
        <div class="transcript">{children}</div>
      </section>
      {isAwayFromEnd && (
        <button type="button" class="round to-end" aria-label="Go to the end" onClick={scrollToEnd}>
          <Icon name="down" />
        </button>
      )}
    </div>
  );
}
