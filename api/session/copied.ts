import type { SessionEvent } from "../contract/events.ts";

/** A fork and an import each end what they copy with one of these notices. What precedes it is not news. */
function endsCopy(event: SessionEvent): boolean {
  return event.type === "notice" && (event.code === "forked" || event.code === "imported");
}

/** The `seq` up to which a log was copied from elsewhere; 0 for a session that began here. */
export function copiedUntil(events: Iterable<SessionEvent>): number {
  let until = 0;
  for (const event of events) if (endsCopy(event)) until = event.seq;
  return until;
}
