import * as routes from "../../contract/routes/events.ts";
import * as messages from "../../service/messages.ts";
import {
  resolveStreamRange,
  SessionSubscription,
  type StreamRange,
  subscribeToAllSessions,
} from "../../service/subscriptions.ts";
import { type HttpCall, handle } from "../handler.ts";
import { createEventStream } from "../sse.ts";

export const listEvents = handle(routes.listEvents, (call) =>
  messages.listEvents(call, call.params.id, call.query),
);

export const streamEvents = handle(routes.streamEvents, (call) =>
  streamSession(call, call.params.id, { after: call.query.after }),
);

export const streamWait = handle(routes.streamWait, (call) => {
  const { after, turn_id } = call.query;
  return streamSession(call, call.params.id, { after, until: { turn_id } });
});

export const streamSessionChanges = handle(routes.streamSessionChanges, async (call) => {
  // Otherwise the index's first scan would send every session as a change.
  await call.api.workers.index.refresh();
  return createEventStream(call.getAbortSignal(), (sink) => subscribeToAllSessions(call, sink));
});

/** A client that reconnects says where it was in `Last-Event-ID`, which overrides the query. */
function streamSession(call: HttpCall, id: string, asked: Partial<StreamRange>): Response {
  const lastEventId = call.getHeader("last-event-id")?.trim();
  const after = lastEventId ? Number(lastEventId) : asked.after;
  const range = resolveStreamRange(call.api, id, { ...asked, after });

  return createEventStream(
    call.getAbortSignal(),
    (sink) => new SessionSubscription(call, id, range, sink),
    { "chi-cursor": String(range.after) },
  );
}
