import type { VNode } from "preact";
import { Problem } from "../content/problem.tsx";
import type { Account } from "../state/account.ts";
import { useObserved } from "../state/observable.ts";
import { useAction } from "../state/use-action.ts";
import { Dialog } from "./dialog.tsx";

/** Asks before a link takes rights from a browser that is signed in. */
export function NarrowerSignIn({ account }: { account: Account }): VNode | null {
  const { offer, client } = useObserved(account);
  const { error, run } = useAction();
  if (!offer || !client) return null;

  const settle = (isTaken: boolean): void => run(() => account.settleOffer(isTaken));

  return (
    <Dialog title="This link allows less" onClose={() => settle(false)}>
      <p>
        This browser is signed in with the scope <code>{client.scope}</code>, and the link gives
        only <code>{offer.scope}</code>. Either way, the link is now used up.
      </p>
      <div class="choices">
        <button type="button" class="button primary" onClick={() => settle(false)}>
          Keep {client.scope}
        </button>
        <button type="button" class="button" onClick={() => settle(true)}>
          Switch to {offer.scope}
        </button>
      </div>
      <Problem text={error} />
    </Dialog>
  );
}
