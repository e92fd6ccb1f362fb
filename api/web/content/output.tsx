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

/** The server's sentences put commands and field names in backticks. */
export function Problem({ text }: { text: string | undefined }): VNode | null {
  return text ? (
    <p class="problem" role="alert">
      {text
        .split(/`([^`]+)`/)
        .map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part))}
    </p>
  ) : null;
}
