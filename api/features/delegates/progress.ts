import type { Delegation } from "../../contract/delegates.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Outcome } from "../../contract/turns.ts";
import { getOutcome } from "../../session/outcome.ts";
import type { Store } from "../../store/store.ts";

/** How a job stands, from its child's log. A child that was deleted or is damaged has failed. */
export function progressOf(store: Store, { session_id, turn_id }: Delegation): Outcome {
  try {
    return getOutcome(store.view(session_id), { cursor: 0, turn_id });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: "failed", session_id, turn_id, cursor: 0, detail: error.message };
  }
}

export function hasEnded({ status }: Outcome): boolean {
  return status !== "running" && status !== "question";
}
