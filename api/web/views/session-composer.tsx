import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import type { OutgoingMessage } from "../state/draft.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { CancelButton } from "./cancel-button.tsx";
import { Composer } from "./composer.tsx";
import { useSession } from "./session-context.ts";

type Delivery = Schemas["Delivery"];

const DELIVERIES: Array<[Delivery, label: string, hint: string]> = [
  ["steer", "Steer", "Tell it something at its next step"],
  ["queue", "Queue", "Send when this turn has ended"],
  ["cut", "Cut", "Interrupt the model and tell it now"],
];

interface SessionComposerProps {
  /** The turn that is running. */
  turnId: string | undefined;
  /** Changes when the session's commands may have. */
  setupSeq: number | undefined;
  onSent(): void;
}

export function SessionComposer({ turnId, setupSeq, onSent }: SessionComposerProps): VNode {
  const { chi, path, outbox } = useSession();
  const [delivery, setDelivery] = useState<Delivery>("steer");
  // A choice lasts while turns run, and Cut for one message, so that none cuts in unasked.
  useLayoutEffect(() => setDelivery("steer"), [turnId === undefined]);
  const commands = useLoaded(
    (signal) =>
      chi.call("get", "/v1/sessions/{id}/commands", { path, query: { limit: 1000 }, signal }),
    [chi, setupSeq],
  );

  const send = ({ text, files }: OutgoingMessage): void => {
    outbox.send({ sessionId: path.id, text, delivery }, { files });
    if (delivery === "cut") setDelivery("steer");
    onSent();
  };

  const hint = turnId && DELIVERIES.find(([one]) => one === delivery)?.[2];

  return (
    <Composer
      name={path.id}
      placeholder={hint || "Message, or / for commands"}
      commands={commands.value?.items}
      onSend={send}
    >
      {turnId && (
        <>
          <div class="segments" role="radiogroup" aria-label="How to deliver it">
            {DELIVERIES.map(([one, label, title]) => (
              <label key={one} title={title}>
                <input
                  type="radio"
                  name="delivery"
                  checked={one === delivery}
                  onChange={() => setDelivery(one)}
                />
                {label}
              </label>
            ))}
          </div>
          <CancelButton turnId={turnId} label="Cancel the turn" class="round cancel">
            <Icon name="stop" />
          </CancelButton>
        </>
      )}
    </Composer>
  );
}
