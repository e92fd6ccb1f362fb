import * as routes from "../../contract/routes/sessions.ts";
import { BUILT_IN_COMMANDS } from "../../contract/slash-commands.ts";
import * as listing from "../../service/list-sessions.ts";
import { paginateArray } from "../../service/paging.ts";
import { listFolderCommands, listSessionCommands } from "../../service/project.ts";
import * as removal from "../../service/remove-session.ts";
import * as sessions from "../../service/sessions.ts";
import * as starting from "../../service/start-session.ts";
import { waitForOwnTurn } from "../../service/turns.ts";
import { describeStats } from "../../session/describe.ts";
import { handle } from "../handler.ts";

export const createSession = handle(routes.createSession, async (call) => {
  const { id, turn_id, warnings } = await starting.startSession(call, call.body);
  const outcome = turn_id ? await waitForOwnTurn(call, id, turn_id, call.query.wait) : undefined;
  return { session: sessions.getSession(call, id), turn_id, outcome, warnings };
});

export const forkSession = handle(routes.forkSession, async (call) => {
  const id = await starting.forkSession(call, call.params.id, call.body.turn_id);
  return sessions.getSession(call, id);
});

export const listSessions = handle(routes.listSessions, (call) =>
  listing.listSessions(call, call.query),
);

export const getSession = handle(routes.getSession, (call) =>
  sessions.getSession(call, call.params.id),
);

export const updateSession = handle(routes.updateSession, (call) =>
  sessions.updateSession(call, call.params.id, call.body),
);

export const stopSession = handle(routes.stopSession, (call) =>
  sessions.stopSession(call, call.params.id),
);

export const restartSession = handle(routes.restartSession, async (call) => {
  const restart = await sessions.restartSession(call, call.params.id, call.body);
  return { session_id: call.params.id, ...restart };
});

export const deleteSession = handle(routes.deleteSession, async ({ api, params, query }) => {
  await removal.removeSession(api, params.id, { discardWork: query.discard_work });
  return undefined;
});

export const pruneSessions = handle(routes.pruneSessions, ({ api, body }) =>
  removal.pruneSessions(api, body),
);

export const getSessionStats = handle(routes.getSessionStats, ({ api, params }) =>
  describeStats(api.store.view(params.id).state),
);

export const listCommands = handle(routes.listCommands, async ({ api, params, query }) => {
  return paginateArray(await listSessionCommands(api, params.id), query);
});

export const listBuiltInCommands = handle(routes.listBuiltInCommands, async (call) => {
  const { query } = call;
  if (query.dir === undefined) return paginateArray(BUILT_IN_COMMANDS, query);

  return paginateArray(await listFolderCommands(call, query.dir), query);
});
