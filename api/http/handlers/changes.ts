import * as routes from "../../contract/routes/changes.ts";
import { turnDiff } from "../../service/turn-diff.ts";
import { knownTurn } from "../../session/outcome.ts";
import { handle } from "../handler.ts";

export const getTurnDiff = handle(routes.getTurnDiff, async ({ api, params: { id, turn_id } }) => {
  const view = api.hub.store.view(id);
  return { turn_id, ...(await turnDiff(api, view, knownTurn(view.state, turn_id))) };
});
