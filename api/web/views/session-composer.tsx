import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/output.tsx";
import { type OutgoingMessage, sendMessage } from "../state/draft.ts";
import { useAction } from "../state/failure.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { Composer, focusComposer } from "./composer.tsx";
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
  const { chi, path } = useSession();
  const [delivery, setDelivery] = useState<Delivery>("steer");
  const canceling = useAction();
  const commands = useLoaded(
    (signal) =>
      chi.call("get", "/v1/sessions/{id}/commands", { path, query: { limit: 1000 }, signal }),
    [chi, setupSeq],
  );

  const send = async (message: OutgoingMessage): Promise<void> => {
    await sendMessage(chi, path.id, message, turnId ? delivery : "steer");
    onSent();
  };

  const cancel = (turn_id: string): void => {
    focusComposer();
    canceling.run(() =>
      chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", { path: { ...path, turn_id } }),
    );
  };

  const hint = turnId && DELIVERIES.find(([one]) => one === delivery)?.[2];

  return (
    <>
      <Problem text={canceling.error} />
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
            <button
              type="button"
              class="round cancel"
              aria-label="Cancel the turn"
              title="Cancel the turn"
              onClick={() => cancel(turnId)}
            >
              <Icon name="stop" />
            </button>
          </>
        )}
      </Composer>
    </>
  );
}
