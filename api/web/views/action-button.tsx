import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useOutbox } from "../state/use-outbox.ts";

/** A click that comes sooner than this after a button did was aimed at something else. */
const SETTLING_MS = 400;

interface ActionButtonProps {
  /** The subject of the action that it puts in the outbox. */
  subject: string;
  /** Where several buttons share a subject, the label of this one's action. */
  choice?: string;
  /** Changes when the button moves. */
  place?: number;
  class?: string;
  title?: string;
  "aria-label"?: string;
  disabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** Whether `identity` has been the same for long enough that a person can have seen it. */
function useHasSettled(identity: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(identity), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [identity]);
  return settled === identity;
}

/**
 * A button that acts on the server. It shows when its action is on its way, and takes no pointer
 * for a moment after it appears, moves or gets another subject.
 */
export function ActionButton({
  subject,
  choice,
  place,
  onClick,
  ...attributes
}: ActionButtonProps): VNode {
  const sending = useOutbox().findSending(subject);
  const isBusy = sending !== undefined && (choice === undefined || sending.label === choice);
  const hasSettled = useHasSettled(`${subject} ${place}`);

  const act = (event: MouseEvent): void => {
    const isByKeyboard = event.detail === 0;
    if (!isBusy && (hasSettled || isByKeyboard)) onClick();
  };

  return (
    <button
      type="button"
      {...attributes}
      aria-busy={isBusy}
      aria-disabled={isBusy || !hasSettled}
      data-settling={hasSettled ? undefined : ""}
      onClick={act}
    />
  );
}
