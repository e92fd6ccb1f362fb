import type { VNode } from "preact";
import { Output } from "../content/output.tsx";
import { getDraft } from "../state/draft.ts";
import { useObserved } from "../state/observable.ts";

/** Stands in for the composer, and keeps what was being written within reach. */
export function Deleted({ id }: { id: string }): VNode {
  const draft = useObserved(getDraft(id)).text;

  return (
    <div class="card" role="alert">
      <p>This session has been deleted.{draft && " You had not sent this:"}</p>
      {draft && <Output>{draft}</Output>}
    </div>
  );
}
