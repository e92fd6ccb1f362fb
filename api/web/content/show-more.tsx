import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatPlural } from "./format.ts";

/** The first of many items, and a button that adds more. So a long list costs few elements. */
export function useFirstItems<Item>(
  items: Item[],
  step: number,
  noun: string,
): [shown: Item[], more: VNode | false] {
  const [limit, setLimit] = useState(step);
  const left = items.length - limit;

  const more = left > 0 && (
    <button type="button" class="button show-more" onClick={() => setLimit(limit + step)}>
      Show {formatPlural(Math.min(step, left), `more ${noun}`)}
      {left > step && ` of ${left}`}
    </button>
  );
  return [items.slice(0, limit), more];
}
