// A request with an Idempotency-Key leaves a receipt in the log, so that a repeat of it gets the
// same answer and does nothing.

import type { SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Receipt } from "../contract/sender.ts";
import type { Accepted, SessionState } from "./state.ts";

/** Records what the request behind an event did, if it came with a receipt. */
export function foldReceipt(state: SessionState, event: SessionEvent): void {
  if (!event.receipt || event.type === "session.created") return;

  const { key, request } = event.receipt;
  state.receipts.set(key, { request, accepted: getAccepted(event) });
}

function getAccepted(event: SessionEvent): Accepted {
  const { turn_id } = event;

  switch (event.type) {
    case "turn.queued":
      return { turn_id, delivery: "queued" };
    case "turn.started":
    case "command.started":
      return { turn_id, delivery: "started" };
    case "message.queued":
      return { turn_id, message_id: event.message.id, delivery: event.cut ? "cut" : "steered" };
    case "message.added":
      return { turn_id, message_id: event.message.id, delivery: "steered" };
    default:
      return { turn_id, delivery: "steered" };
  }
}

/** Returns what an earlier request with this key did. Throws if that request had another body. */
export function findAccepted(
  state: SessionState,
  receipt: Receipt | undefined,
): Accepted | undefined {
  if (!receipt) return undefined;

  const earlier = state.receipts.get(receipt.key);
  if (earlier) checkSameRequest(earlier.request, receipt);
  return earlier?.accepted;
}

/** Throws unless `receipt` is for the same request as the one that first used its key. */
export function checkSameRequest(earlier: string | undefined, receipt: Receipt): void {
  if (earlier === receipt.request) return;

  const detail = "This Idempotency-Key was used with another body. Use a new key.";
  throw new Refusal("idempotency_mismatch", detail);
}
