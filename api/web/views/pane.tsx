import type { ComponentChildren, VNode } from "preact";

/** The part of a page that scrolls. */
export function Pane({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus
    <section class="pane" aria-label={label} tabIndex={0}>
      <div class="pane-body">{children}</div>
    </section>
  );
}
