import type { LiveSession } from "../../engine/feature.ts";
import type { SessionState } from "../../session/state.ts";

/** How long a wait lasts when the model does not say, and the most that it may ask for. */
export const WAIT_SECONDS = 600;
export const LONGEST_WAIT_SECONDS = 86_400;

export const STEERED = "The wait ended early, as a message has arrived for you.";

export interface Wait<Found> {
  seconds: number;
  signal: AbortSignal;
  /** Asked at the start, after each of the session's events and at each call from `watch`. */
  find(): Found | undefined;
  /** Returns a function that ends the calls. */
  watch(onChange: () => void): () => void;
}

export function isSteered({ inbox }: SessionState): boolean {
  return inbox.some((entry) => entry.message.kind === "steer");
}

/**
 * Waits in a turn until something is found, the time runs out or a message joins the turn.
 * While a question is open, none of these ends it and its clock stands still.
 */
export async function waitForWork<Found extends object>(
  session: LiveSession,
  { seconds, signal, find, watch }: Wait<Found>,
): Promise<Found | "timeout" | "steered"> {
  const { state } = session;
  let left = seconds * 1000;
  let changed = (): void => {};
  const rouse = (): void => changed();
  const stops = [session.listen(rouse), watch(rouse)];
  signal.addEventListener("abort", rouse);
  try {
    for (;;) {
      signal.throwIfAborted();
      const found = state.question ? undefined : find();
      const paused = state.question !== undefined;
      if (!paused && found) return found;
      if (!paused && isSteered(state)) return "steered";
      if (!paused && left <= 0) return "timeout";
      const since = performance.now();
      const timer = paused ? undefined : setTimeout(rouse, left);
      await new Promise<void>((resolve) => {
        changed = resolve;
      });
      clearTimeout(timer);
      if (!paused) left -= performance.now() - since;
    }
  } finally {
    signal.removeEventListener("abort", rouse);
    for (const stop of stops) stop();
  }
}
