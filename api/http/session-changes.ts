import type { SessionChange } from "../contract/event-schemas.ts";
import { showSession, type Viewer } from "../service/present.ts";
import type { Summary } from "../store/summary.ts";
import type { EventSink, EventSource } from "./sse.ts";

/** Each session as it changes. A client that falls behind gets only the latest of each. */
export function sessionChanges(viewer: Viewer, sink: EventSink): EventSource {
  const { hub, log } = viewer.api;
  const unsent = new Map<string, Summary | undefined>();
  const resume = (): void => {
    for (const [session_id, summary] of unsent) {
      if (!sink.room) return;
      unsent.delete(session_id);
      const change: SessionChange = summary
        ? { type: "session.changed", session_id, session: showSession(viewer, summary.session) }
        : { type: "session.deleted", session_id };
      sink.send(change.type, change);
    }
  };
  const stops = [
    hub.onAnyChange(() =>
      hub.index.refresh().catch((error) => log.error({ err: error }, "cannot read the store")),
    ),
    hub.index.onChange((id, summary) => {
      unsent.set(id, summary);
      resume();
    }),
  ];
  return { resume, stop: () => stops.forEach((stop) => void stop()) };
}
