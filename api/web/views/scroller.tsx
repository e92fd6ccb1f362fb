import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";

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
  const place = useRef({ following: true, top: 0, fromEnd: 0 });
  const [away, setAway] = useState(false);

  const note = (): void => {
    if (!frame.current) return;

    const { scrollTop, scrollHeight, clientHeight } = frame.current;
    const atEnd = scrollHeight - scrollTop - clientHeight < 8;
    // Content that grows moves the end away too, but only the person moves the top up.
    const following = atEnd || (place.current.following && scrollTop >= place.current.top);
    place.current = { following, top: scrollTop, fromEnd: scrollHeight - scrollTop };
    setAway(!following);
  };

  const toEnd = (): void => {
    frame.current?.scrollTo(0, frame.current.scrollHeight);
    note();
  };

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;

    const sizes = new ResizeObserver(() => (place.current.following ? toEnd() : note()));
    for (const watched of [element, ...element.children]) sizes.observe(watched);
    element.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest(".fold-line"))
        place.current.following = false;
    });
    return () => sizes.disconnect();
  }, []);
  useLayoutEffect(
    () => frame.current?.scrollTo(0, frame.current.scrollHeight - place.current.fromEnd),
    [first],
  );
  useLayoutEffect(toEnd, [jumps]);

  return (
    <div class="scroller">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus */}
      <section ref={frame} aria-label="Conversation" tabIndex={0} onScroll={note}>
        <div class="transcript">{children}</div>
      </section>
      {away && (
        <button type="button" class="round to-end" aria-label="Go to the end" onClick={toEnd}>
          <Icon name="down" />
        </button>
      )}
    </div>
  );
}
