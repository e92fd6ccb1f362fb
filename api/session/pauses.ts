// An outage lasts from a turn's first pause until its model next answers. Within one, the turn
// pauses and tries again by turns.
import type { SessionEvent } from "../contract/events.ts";
import type { SessionState } from "./state.ts";

/** Applies one event to the running turn's outage. */
export function foldPauses({ turn }: SessionState, event: SessionEvent): void {
  if (!turn) return;

  if (event.type === "turn.paused") {
    const { since = event.at, pauses = 0 } = turn.outage ?? {};
    turn.outage = { since, pauses: pauses + 1, pausedUntil: event.paused_until };
    // The worker lived to hear from the host, so this step is not what kills workers.
    turn.resumes = 0;
    return;
  }

  if (!turn.outage) return;

  if (event.type === "turn.unpaused") {
    turn.outage.pausedUntil = undefined;
  } else if (event.type === "message.added" && event.message.role === "assistant") {
    // The outage was over when the request that worked began.
    const endedAt = Date.parse(event.at) - (event.message.timing?.total_ms ?? 0);
    const lastedMs = Math.max(0, endedAt - Date.parse(turn.outage.since));
    turn.waitedMs = (turn.waitedMs ?? 0) + lastedMs;
    turn.outage = undefined;
  }
}
