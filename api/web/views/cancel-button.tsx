import type { ComponentChildren, VNode } from "preact";
import { ActionButton } from "./action-button.tsx";
import { focusComposer } from "./composer.tsx";
import { useSession } from "./session-context.ts";

interface CancelButtonProps {
  turnId: string;
  label: string;
  class: string;
  place?: number;
  children: ComponentChildren;
}

/** Cancels one turn, running or queued. However late the request arrives, it ends no other. */
export function CancelButton({ turnId, label, ...attributes }: CancelButtonProps): VNode {
  const { outbox, path } = useSession();
  const subject = `cancel ${turnId}`;

  const cancel = (): void => {
    focusComposer();
    outbox.request(
      "post",
      "/v1/sessions/{id}/turns/{turn_id}/cancel",
      { path: { ...path, turn_id: turnId } },
      { label, subject, repeatable: true },
    );
  };

  return (
    <ActionButton
      {...attributes}
      subject={subject}
      aria-label={label}
      title={label}
      onClick={cancel}
    />
  );
}
