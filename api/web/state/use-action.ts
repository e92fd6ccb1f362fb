import { useState } from "preact/hooks";
import { getErrorMessage } from "./failure.ts";

interface ActionState {
  busy: boolean;
  error: string | undefined;
  /** Does nothing while an earlier run is under way, so that a double click acts once. */
  run(action: () => Promise<unknown>): void;
}

/**
 * Runs a read, or a change to this browser alone, that the person asked for, and keeps its error.
 * A change to a session goes through the outbox instead.
 */
export function useAction(): ActionState {
  const [{ busy, error }, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const run = (action: () => Promise<unknown>): void => {
    if (busy) return;
    setState({ busy: true });
    action().then(
      () => setState({ busy: false }),
      (cause) => setState({ busy: false, error: getErrorMessage(cause) }),
    );
  };

  return { busy, error, run };
}
