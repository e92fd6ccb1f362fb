import type { Message } from "chi-sdk";
import type { VNode } from "preact";
import { Problem } from "../content/output.tsx";
import { hasScope } from "../state/account.ts";
import { useAction } from "../state/failure.ts";
import type { Timeline } from "../state/timeline.ts";
import { focusComposer } from "./composer.tsx";
import { Images } from "./images.tsx";
import { getMessageLabel } from "./items.tsx";
import { useSession } from "./session-context.ts";

function Withdraw({ turnId: turn_id }: { turnId: string }): VNode {
  const { chi, path } = useSession();
  const { error, run } = useAction();
  const withdraw = (): void => {
    focusComposer();
    run(() =>
      chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", { path: { ...path, turn_id } }),
    );
  };

  return (
    <>
      <button type="button" class="link" onClick={withdraw}>
        Withdraw
      </button>
      <Problem text={error} />
    </>
  );
}

function Waiting({
  message,
  label,
  turnId,
}: {
  message: Message;
  label: string;
  turnId?: string;
}): VNode {
  const session = useSession();

  return (
    <div class="prompt pending">
      <div class="label">
        {label} {turnId && hasScope(session, "send") && <Withdraw turnId={turnId} />}
      </div>
      <Images images={message.images} />
      <p class="typed">{message.text.slice(0, 1000)}</p>
    </div>
  );
}

/** Messages that chi has stored and the model has not read. */
export function Pending({ timeline: { unread, queue } }: { timeline: Timeline }): VNode {
  return (
    <>
      {[...unread.values()].map((message) => (
        <Waiting
          key={message.id}
          message={message}
          label={`${getMessageLabel(message)}, not read yet`}
        />
      ))}
      {[...queue].map(([turnId, message]) => (
        <Waiting key={turnId} message={message} label="Queued" turnId={turnId} />
      ))}
    </>
  );
}
