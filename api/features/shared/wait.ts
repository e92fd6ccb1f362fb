// How a tool waits for background work without holding up the person.
import type { LiveSession } from "../../engine/feature.ts";
import type { SessionState } from "../../session/state.ts";

/** How long a wait lasts when the model does not say. */
export const DEFAULT_WAIT_SECONDS = 600;
export const MAX_WAIT_SECONDS = 86_400;

/** What the model is told when a wait ends with nothing found. */
export const WAIT_ENDINGS = {
  timeout: "The wait timed out.",
  steered: "The wait ended early, as a message has arrived for you.",
};

export interface Wait<Found> {
  seconds: number;
  signal: AbortSignal;
  /** Is called at the start, after each of the session's events, and when `watch` calls back. */
  find(): Found | undefined;
  /** Calls back when `find` may have a new result, until the returned function is called. */
  watch(onChange: () => void): () => void;
}

export type WaitResult<Found> =
  { kind: "found"; value: Found } | { kind: keyof typeof WAIT_ENDINGS };

/** Whether a message has joined the running turn, and the model has yet to read it. */
export function isSteered({ inbox }: SessionState): boolean {
  return inbox.some((entry) => entry.message.kind === "steer");
}

/**
 * Waits in a turn until something is found, the time runs out or a message joins the turn. While a
 * question is open, none of these ends the wait and its clock stands still.
 */
export async function waitForWork<Found>(
  session: LiveSession,
  { seconds, signal, find, watch }: Wait<Found>,
): Promise<WaitResult<Found>> {
  const { state } = session;
  let remainingMs = seconds * 1000;

  let resolveChange = (): void => {};
  const notify = (): void => resolveChange();
  const nextChange = () =>
    new Promise<void>((resolve) => {
      resolveChange = resolve;
    });

  const unsubscribers = [session.listen(notify), watch(notify)];
  signal.addEventListener("abort", notify);
  try {
    for (;;) {
      signal.throwIfAborted();
      const value = state.question ? undefined : find();

      // `find` may itself have opened a question.
      if (state.question) {
        await nextChange();
        continue;
      }

      if (value !== undefined) return { kind: "found", value };
      if (isSteered(state)) return { kind: "steered" };
      if (remainingMs <= 0) return { kind: "timeout" };

      const startedAt = performance.now();
      const timeout = setTimeout(notify, remainingMs);
      await nextChange();
      clearTimeout(timeout);
      remainingMs -= performance.now() - startedAt;
    }
  } finally {
    signal.removeEventListener("abort", notify);
    for (const unsubscribe of unsubscribers) unsubscribe();
  }
}
