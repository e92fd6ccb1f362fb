import type { Message } from "chi-sdk";
import type { VNode } from "preact";
import { hasScope } from "../state/account.ts";
import type { Timeline } from "../state/timeline.ts";
import { CancelButton } from "./cancel-button.tsx";
import { AttachedFiles, Images } from "./images.tsx";
import { getMessageLabel } from "./items.tsx";
import { useSession } from "./session-context.ts";

function Waiting({
  message,
  label,
  turnId,
  place,
}: {
  message: Message;
  label: string;
  turnId?: string;
  /** Changes when the messages around it do, which moves it. */
  place?: number;
}): VNode {
  const session = useSession();

  return (
    <div class="prompt pending">
      <div class="label">
        {label}{" "}
        {turnId && hasScope(session, "send") && (
          <CancelButton turnId={turnId} label="Withdraw" class="link" place={place}>
            Withdraw
          </CancelButton>
        )}
      </div>
      <Images images={message.images} />
      <AttachedFiles files={message.files} />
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
        <Waiting key={turnId} message={message} label="Queued" turnId={turnId} place={queue.size} />
      ))}
    </>
  );
}
