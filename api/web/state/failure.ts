import { ChiError } from "chi-sdk";
import { useState } from "preact/hooks";

export const isRefusal = (error: unknown, code: string): boolean =>
  error instanceof ChiError && error.code === code;

/** Leaves out each sentence that advises a flag of the command line, where the page has a control. */
export function omitFlagAdvice(message: string): string {
  const [cause = "", ...advice] = message.split(/(?<=\.) (?=[A-Z`])/);
  const usable = advice.filter((sentence) => !/--(model|discard-work)\b/.test(sentence));
  return [cause, ...usable].join(" ");
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? omitFlagAdvice(error.message) : String(error);
}

export interface ActionState {
  busy: boolean;
  error: string | undefined;
  /** Does nothing while an earlier run is under way, so that a double click acts once. */
  run(action: () => Promise<unknown>): void;
}

/** A read, or a change to this browser alone, that the person asked for, and why it failed if it did. */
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
