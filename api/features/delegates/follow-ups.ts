import type { Delegation } from "../../contract/delegates.ts";
import type { Receipt, SessionEvent } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Store } from "../../store/store.ts";

/** What a further job is sent to a child with. The child's log then shows which call sent it. */
export function followUpReceipt(parentId: string, callId: string): Receipt {
  return { key: `${parentId}:${callId}`, request: "" };
}

function turnSentWith(store: Store, child: string, { key }: Receipt): string | undefined {
  try {
    return store.view(child).state.receipts.get(key)?.accepted.turn_id;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** A further job reaches the child's log before the parent's. This finds those that a crash caught in between. */
export class CutFollowUps {
  private readonly logged = new Set<string>();
  private readonly cut = new Set<string>();

  fold(event: SessionEvent): void {
    if (event.type === "delegate.started") this.logged.add(event.delegation.call_id);
    if (event.type !== "tool.finished" || this.logged.size === 0) return;
    const { tool_status, tool_call_id } = event.message;
    if (tool_status === "unknown" && tool_call_id) this.cut.add(tool_call_id);
  }

  find(store: Store, parentId: string, children: readonly string[]): Delegation[] {
    return [...this.cut]
      .filter((call_id) => !this.logged.has(call_id))
      .flatMap((call_id) =>
        children.flatMap((session_id) => {
          const turn_id = turnSentWith(store, session_id, followUpReceipt(parentId, call_id));
          return turn_id ? [{ session_id, turn_id, call_id }] : [];
        }),
      );
  }
}
