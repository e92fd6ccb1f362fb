import { randomUUID } from "node:crypto";
import type { EventDraft } from "../../api/contract/events.ts";
import { newId } from "../../api/session/ids.ts";
import { startTurn } from "../../api/session/turn-events.ts";
import { Store } from "../../api/store/store.ts";
import type { Home } from "../support/chi.ts";

const TEXT = "The quick brown fox jumps over the lazy dog. ".repeat(4);

/** Writes a session of about this many events. Its history is compacted, so its context is one size at any length. */
export function storeSession(home: Home, events: number): string {
  const id = randomUUID();
  const message = (role: string) => ({ id: newId("m"), role, text: TEXT });
  function* drafts(): Iterable<EventDraft> {
    yield {
      type: "session.created",
      format: 1,
      session_id: id,
      dir: home.dir,
      setup: { model: "box:mock" },
    };
    for (let count = 2; count < events; count += 4) {
      const turn_id = newId("t");
      yield* startTurn({
        turn_id,
        message: message("user"),
        receipt: { key: newId("k"), request: "" },
      });
      yield { type: "message.added", turn_id, message: message("assistant") };
      yield { type: "turn.ended", turn_id, status: "answered", text: TEXT };
    }
    yield {
      type: "context.rewritten",
      reason: "compaction",
      summary: { ...message("user"), kind: "summary" },
    };
  }
  new Store(home.stateDir).create(id, drafts());
  return id;
}
