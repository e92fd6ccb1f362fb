import { Refusal } from "../../contract/refusal.ts";
import * as routes from "../../contract/routes/events.ts";
import { handle } from "../handler.ts";
import { pageByIndex } from "../paging.ts";
import { showEvent } from "../present.ts";
import { sessionChanges } from "../session-changes.ts";
import { sessionEvents } from "../session-events.ts";
import { eventStream } from "../sse.ts";

export const listEvents = handle(routes.listEvents, (call) => {
  const { id } = call.params;
  const { log } = call.api.hub.store.view(id);
  return pageByIndex(
    { from: call.query.after, length: log.cursor },
    call.query,
    (index) => showEvent(call, id, log.read(index + 1)),
    (index) => log.sizeOf(index + 1),
  );
});

export const streamEvents = handle(routes.streamEvents, (call) => {
  const { id } = call.params;
  const { cursor } = call.api.hub.store.view(id).state;
  const lastId = call.header("last-event-id")?.trim();
  const after = lastId ? Number(lastId) : (call.query.after ?? cursor);
  if (!Number.isInteger(after) || after < 0 || after > cursor) {
    const detail = `A stream starts after an event's seq, and this session's run from 0 to ${cursor}.`;
    throw new Refusal("invalid_request", detail);
  }
  return eventStream(call.ended(), (sink) => sessionEvents(call, id, after, sink), { "chi-cursor": String(after) });
});

export const streamSessionChanges = handle(routes.streamSessionChanges, async (call) => {
  await call.api.hub.index.refresh();
  return eventStream(call.ended(), (sink) => sessionChanges(call, sink));
});
