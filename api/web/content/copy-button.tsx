import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** Nothing on a page served over plain HTTP, which has no clipboard. */
export function CopyButton({ text, label }: { text: string; label: string }): VNode | null {
  const [result, setResult] = useState<"Copied" | "Not copied">();
  if (!isSecureContext) return null;

  const copy = (): unknown =>
    navigator.clipboard.writeText(text).then(
      () => setResult("Copied"),
      () => setResult("Not copied"),
    );

  return (
    <button
      type="button"
      class="copy"
      aria-label={result ?? label}
      onClick={copy}
      onBlur={() => setResult(undefined)}
    >
      {result ?? <Icon name="copy" />}
    </button>
  );
}
