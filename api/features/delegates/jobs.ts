// A job is one turn of a child session, done for its parent. The log calls it a delegation. This
// file ties a job to the tool call that asked for it, so that a crash neither loses nor repeats it.
import { sha256Hex } from "../../base/hash.ts";
import type { Delegation } from "../../contract/delegates.ts";
import type { SessionEvent } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Receipt } from "../../contract/sender.ts";
import type { Outcome } from "../../contract/turns.ts";
import { uuidFrom } from "../../session/ids.ts";
import { getOutcome } from "../../session/outcome.ts";
import type { Store } from "../../store/store.ts";
import { createCallReceipt } from "../shared/call-receipt.ts";

/** Derives a new child's ids from the call, so that a repeat of the call finds the same child. */
export function createFirstJob(parentId: string, call_id: string): Delegation {
  const hash = sha256Hex(`${parentId}:${call_id}`);
  return { session_id: uuidFrom(hash), turn_id: `t_${hash.slice(-16)}`, call_id };
}

/** Reads how a job stands from its child's log. A deleted or damaged child has failed. */
export function getJobOutcome(store: Store, { session_id, turn_id }: Delegation): Outcome {
  try {
    return getOutcome(store.view(session_id), { cursor: 0, turn_id });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: "failed", session_id, turn_id, cursor: 0, detail: error.message };
  }
}

export function hasJobEnded(store: Store, job: Delegation): boolean {
  const { status } = getJobOutcome(store, job);
  return status !== "running" && status !== "question";
}

/**
 * A follow-up job reaches the child's log before the parent's. This finds the jobs that a crash
 * caught in between, which the parent has no record of.
 */
export class LostFollowUps {
  /** Calls whose job is in the parent's log. */
  private readonly loggedCalls = new Set<string>();
  /** Calls that a crash cut short. */
  private readonly interruptedCalls = new Set<string>();

  fold(event: SessionEvent): void {
    if (event.type === "delegate.started") this.loggedCalls.add(event.delegation.call_id);

    // Only a session that already has a child can send a follow-up.
    if (event.type !== "tool.finished" || this.loggedCalls.size === 0) return;

    const { tool_status, tool_call_id } = event.message;
    if (tool_status === "unknown" && tool_call_id) this.interruptedCalls.add(tool_call_id);
  }

  find(store: Store, parentId: string, childIds: readonly string[]): Delegation[] {
    const jobs: Delegation[] = [];

    for (const call_id of this.interruptedCalls) {
      if (this.loggedCalls.has(call_id)) continue;

      const receipt = createCallReceipt(parentId, call_id);
      for (const session_id of childIds) {
        const turn_id = findTurnByReceipt(store, session_id, receipt);
        if (turn_id) jobs.push({ session_id, turn_id, call_id });
      }
    }
    return jobs;
  }
}

function findTurnByReceipt(store: Store, childId: string, { key }: Receipt): string | undefined {
  try {
    return store.view(childId).state.receipts.get(key)?.accepted.turn_id;
  } catch (error) {
    // A deleted or damaged child has no job to find.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
