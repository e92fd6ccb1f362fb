import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** Whether the folds inside begin open. */
export const UnfoldedContext = createContext(false);

/** What the person chose for each fold that has an id. */
const choices = new Map<string, boolean>();

interface FoldProps {
  /** Keeps the person's choice when the fold is drawn anew, as a reply is once it is whole. */
  id?: string;
  summary: ComponentChildren;
  children: ComponentChildren;
  class?: string;
  /** Until the person opens or closes it. */
  open?: boolean;
}

/** A line that unfolds. What is folded away is not drawn, and fetches nothing. */
export function Fold({
  id,
  summary,
  children,
  class: look = "",
  open: byDefault = false,
}: FoldProps): VNode {
  const [chosen, setChosen] = useState(id ? choices.get(id) : undefined);
  const isUnfolded = useContext(UnfoldedContext);
  const open = chosen ?? (byDefault || isUnfolded);

  const toggle = (): void => {
    if (id) choices.set(id, !open);
    setChosen(!open);
  };

  return (
    <div class={`fold ${look}`}>
      <button type="button" class="fold-line" aria-expanded={open} onClick={toggle}>
        {summary}
        <Icon name="chevron" />
      </button>
      {open && <div class="fold-body">{children}</div>}
    </div>
  );
}
