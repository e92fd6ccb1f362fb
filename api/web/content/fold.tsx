import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

interface FoldProps {
  summary: ComponentChildren;
  children: ComponentChildren;
  class?: string;
  /** Until the person opens or closes it. */
  open?: boolean;
}

/** A line that unfolds. What is folded away is not drawn, and fetches nothing. */
export function Fold({
  summary,
  children,
  class: look = "",
  open: byDefault = false,
}: FoldProps): VNode {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? byDefault;

  return (
    <div class={`fold ${look}`}>
      <button type="button" class="fold-line" aria-expanded={open} onClick={() => choose(!open)}>
        {summary}
        <Icon name="chevron" />
      </button>
      {open && <div class="fold-body">{children}</div>}
    </div>
  );
}
