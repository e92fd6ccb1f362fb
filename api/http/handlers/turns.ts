import * as changeRoutes from "../../contract/routes/changes.ts";
import * as routes from "../../contract/routes/turns.ts";
import * as turnDiff from "../../service/turn-diff.ts";
import * as turns from "../../service/turns.ts";
import { handle } from "../handler.ts";

export const sendTurn = handle(routes.sendTurn, async (call) => {
  const { id } = call.params;
  const { turn_id, delivery } = await turns.sendTurn(call, id, call.body);
  const outcome = await turns.waitForOwnTurn(call, id, turn_id, call.query.wait);
  return { session_id: id, turn_id, delivery, outcome };
});

export const answerQuestion = handle(routes.answerQuestion, async (call) => {
  const { id, question_id } = call.params;
  const turn_id = await turns.answerQuestion(call, id, question_id, call.body);
  const outcome = await turns.waitForOwnTurn(call, id, turn_id, call.query.wait);
  return { turn_id, outcome };
});

export const listTurns = handle(routes.listTurns, ({ api, params, query }) =>
  turns.listTurns(api, params.id, query),
);

export const getTurn = handle(routes.getTurn, ({ api, params }) =>
  turns.getTurn(api, params.id, params.turn_id),
);

export const getTurnDiff = handle(changeRoutes.getTurnDiff, async ({ api, params, query }) => {
  const diff = await turnDiff.getTurnDiff(api, params.id, params.turn_id, query.path);
  return { turn_id: params.turn_id, ...diff };
});

export const cancelTurn = handle(routes.cancelTurn, (call) =>
  turns.cancelTurn(call, call.params.id, call.params.turn_id),
);

export const getBusy = handle(routes.getBusy, (call) =>
  turns.checkBusy(call, call.params.id, call.query),
);

export const prepareWait = handle(routes.prepareWait, ({ api, params, body }) =>
  turns.prepareWait(api, params.id, body.turn_id),
);

export const waitForOutcome = handle(routes.waitForOutcome, (call) =>
  turns.waitForOutcome(call, call.params.id, call.query),
);
