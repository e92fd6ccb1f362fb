// The jobs that a session gave to delegates, and whose replies it is still owed.
import type { SessionEvent } from "../contract/events.ts";
import type { Message } from "../contract/messages.ts";
import type { SessionState } from "./state.ts";

/** Applies an event to the session's delegations, in place. */
export function foldDelegations(state: SessionState, event: SessionEvent): void {
  const { delegations } = state;

  switch (event.type) {
    case "delegate.started":
      delegations.set(event.delegation.turn_id, event.delegation);
      break;

    case "delegate.reported": {
      const { delegation } = event;
      if (delegation.collected_by) delegations.set(delegation.turn_id, delegation);
      else delegations.delete(delegation.turn_id);
      break;
    }

    case "tool.finished":
      settleCollectedReplies(state, event.message);
      break;

    case "session.updated":
      // The session that continues this one takes them over.
      if (event.setup.continued_by) delegations.clear();
      break;
  }
}

/**
 * A reply that a tool call collects reaches the model only with that call's result. If the call is
 * lost, the reply is owed again.
 */
function settleCollectedReplies({ delegations }: SessionState, result: Message): void {
  for (const { collected_by, ...delegation } of delegations.values()) {
    if (collected_by === undefined || collected_by !== result.tool_call_id) continue;

    if (result.tool_status === "ok") delegations.delete(delegation.turn_id);
    else delegations.set(delegation.turn_id, delegation);
  }
}
