import * as routes from "../../contract/routes/events.ts";
import { showEvent } from "../../service/present.ts";
import { firstSeqOf, knownTurn } from "../../session/outcome.ts";
import { handle } from "../handler.ts";
import { pageByIndex } from "../paging.ts";
import { sessionChanges } from "../session-changes.ts";
import { streamSession } from "../session-events.ts";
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
  const { state } = call.api.hub.store.view(call.params.id);
  return streamSession(call, state, { after: call.query.after ?? state.cursor });
});

export const streamWait = handle(routes.streamWait, (call) => {
  const { state } = call.api.hub.store.view(call.params.id);
  const { turn_id, after } = call.query;
  const start = turn_id === undefined ? state.cursor : firstSeqOf(knownTurn(state, turn_id)) - 1;
  return streamSession(call, state, { after: after ?? start, until: { turn_id } });
});

export const streamSessionChanges = handle(routes.streamSessionChanges, async (call) => {
  await call.api.hub.index.refresh();
  return eventStream(call.getAbortSignal(), (sink) => sessionChanges(call, sink));
});
