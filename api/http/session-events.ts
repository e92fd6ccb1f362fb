import type { SessionView } from "../store/session-view.ts";
import { LiveCursor, type LiveText } from "../worker/live-text.ts";
import { showEvent, type Viewer } from "./present.ts";
import type { EventSink, EventSource } from "./sse.ts";

/** One client's place in a session: the log after `after`, then the text that is being written. */
export function sessionEvents(viewer: Viewer, id: string, after: number, sink: EventSink): EventSource {
  const liveCursor = new LiveCursor();
  let sent = after;
  let view: SessionView | undefined;
  let live: LiveText | undefined;

  const send = (): void => {
    if (!view || !sink.room) return;
    for (const event of view.log.events(sent)) {
      sink.send(event.type, showEvent(viewer, id, event), event.seq);
      sent = event.seq;
      if (!sink.room) return;
    }
    if (!live || live.since < view.state.liveFloor) return;
    for (const delta of liveCursor.advance(live)) sink.send("message.delta", { type: "message.delta", ...delta });
  };
  const resume = (): void => {
    try {
      send();
    } catch (error) {
      // The client reconnects, and is told the cause then.
      viewer.api.log.warn({ session: id, err: error }, "event stream ends");
      sink.close();
    }
  };
  const stop = viewer.api.hub.follow(id, {
    wake: false,
    deltas: true,
    changed(news, text) {
      if (news instanceof Error) return sink.close();
      [view, live] = [news, text];
      resume();
    },
  });
  return { resume, stop };
}
