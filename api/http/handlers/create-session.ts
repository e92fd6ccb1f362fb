import * as routes from "../../contract/routes/sessions.ts";
import { currentSession, outcomeIfAsked } from "../../service/present.ts";
import { startSession } from "../../service/start-session.ts";
import { handle } from "../handler.ts";

export const createSession = handle(routes.createSession, async (call) => {
  const { id, turn_id, warnings } = await startSession(call, call.body);
  const outcome = turn_id ? await outcomeIfAsked(call, id, turn_id, call.query.wait) : undefined;
  return { session: currentSession(call, id), turn_id, outcome, warnings };
});
