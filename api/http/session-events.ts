import type { WaitResult } from "../contract/event-schemas.ts";
import { Refusal } from "../contract/refusal.ts";
import { mayWake, showEvent, showOutcome, type Viewer } from "../service/present.ts";
import { outcome } from "../session/outcome.ts";
import type { SessionState } from "../session/state.ts";
import type { SessionView } from "../store/session-view.ts";
import { LiveCursor, type LiveText } from "../worker/live-text.ts";
import type { Call } from "./handler.ts";
import { type EventSink, type EventSource, eventStream } from "./sse.ts";

interface Span {
  after: number;
  /** Makes the stream a wait, which ends with its outcome. */
  until?: { turn_id: string | undefined };
}

/** One client's place in a session: the log after `after`, then the text that is being written. */
function sessionEvents(
  viewer: Viewer,
  id: string,
  { after, until }: Span,
  sink: EventSink,
): EventSource {
  const liveCursor = new LiveCursor();
  let sent = after;
  let view: SessionView | undefined;
  let live: LiveText | undefined;

  const send = (): void => {
    if (!view || !sink.room) return;
    const now = until && outcome(view, { ...until, cursor: after });
    const end = now?.status === "running" ? undefined : now;
    for (const event of view.log.events(sent)) {
      if (end && event.seq > end.cursor) break;
      sink.send(event.type, showEvent(viewer, id, event), event.seq);
      sent = event.seq;
      if (!sink.room) return;
    }
    if (end) {
      sink.send("outcome", {
        type: "outcome",
        outcome: showOutcome(viewer, end),
      } satisfies WaitResult);
      sink.close();
      return;
    }
    if (!live || live.since < view.state.liveFloor) return;
    for (const delta of liveCursor.advance(live))
      sink.send("message.delta", { type: "message.delta", ...delta });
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
    wake: until !== undefined && mayWake(viewer),
    deltas: true,
    changed(news, text) {
      if (news instanceof Error) return sink.close();
      [view, live] = [news, text];
      resume();
    },
  });
  return { resume, stop };
}

/** Answers with a session's events. A client that reconnects says where it was in `Last-Event-ID`. */
export function streamSession(
  call: Viewer & Pick<Call, "header" | "getAbortSignal">,
  { id, cursor }: SessionState,
  span: Span,
): Response {
  const lastId = call.header("last-event-id")?.trim();
  const after = lastId ? Number(lastId) : span.after;
  if (!Number.isInteger(after) || after < 0 || after > cursor) {
    const detail = `A stream starts after an event's seq, and this session's run from 0 to ${cursor}.`;
    throw new Refusal("invalid_request", detail);
  }
  const open = (sink: EventSink): EventSource => sessionEvents(call, id, { ...span, after }, sink);
  return eventStream(call.getAbortSignal(), open, { "chi-cursor": String(after) });
}
