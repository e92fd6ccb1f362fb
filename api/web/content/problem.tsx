import type { VNode } from "preact";

/** An error, if there is one. The server's sentences put commands and field names in backticks. */
export function Problem({ text }: { text: string | undefined }): VNode | null {
  if (!text) return null;

  const parts = text.split(/`([^`]+)`/);
  return (
    <p class="problem" role="alert">
      {parts.map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part))}
    </p>
  );
}
