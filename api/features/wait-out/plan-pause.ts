import type { ModelError } from "../../models/errors.ts";
import type { ActiveTurn } from "../../session/state.ts";

/** Where the host names no time, each pause is twice the one before, within these bounds. */
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

export type PausePlan =
  /** `until` is in milliseconds since the epoch. */
  | { kind: "pause"; until: number }
  /** `reason` is a sentence to add to the failure. */
  | { kind: "give_up"; reason: string };

/** Decides how long a turn that may wait `limitSeconds` in all pauses for a passing failure. */
export function planPause(
  { outage, waitedMs = 0 }: Pick<ActiveTurn, "outage" | "waitedMs">,
  { retryAt = 0 }: Pick<ModelError, "retryAt">,
  limitSeconds: number,
  now: number,
): PausePlan {
  const outageStart = outage ? Date.parse(outage.since) : now;
  const deadline = outageStart + limitSeconds * 1000 - waitedMs;

  if (now >= deadline) {
    return { kind: "give_up", reason: `The turn has waited the ${limitSeconds} s of wait_out.` };
  }
  if (retryAt > deadline) {
    const left = Math.floor((deadline - now) / 1000);
    return { kind: "give_up", reason: `wait_out leaves the turn only ${left} s to wait.` };
  }

  const backoffMs = Math.min(FIRST_PAUSE_MS * 2 ** (outage?.pauses ?? 0), LONGEST_PAUSE_MS);
  return { kind: "pause", until: Math.min(Math.max(retryAt, now + backoffMs), deadline) };
}
