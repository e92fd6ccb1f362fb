import type { ComponentChildren, VNode } from "preact";

/** Text as a program wrote it. It scrolls, so the keyboard must be able to reach it. */
export function Output({
  children,
  class: look = "",
}: {
  children: ComponentChildren;
  class?: string;
}): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus
    <pre class={`output ${look}`} tabIndex={0}>
      {children}
    </pre>
  );
}

/**
 * Whether most lines are in columns, which wrapping would scramble. Two spaces after a sentence
 * make no column.
 */
export function isTable(text: string): boolean {
  const lines = text.split("\n").filter((line) => line.trim());
  const rows = lines.filter((line) => /[^\s.!?] {2}|\S( {3}|\t)/.test(line.trim()));
  return rows.length > 1 && rows.length > lines.length / 2;
}
