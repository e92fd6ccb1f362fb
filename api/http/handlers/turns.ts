import { LIMITS } from "../../contract/limits.ts";
import { Refusal } from "../../contract/refusal.ts";
import * as routes from "../../contract/routes/turns.ts";
import type { Turn } from "../../contract/turns.ts";
import { findImage } from "../../images/stored.ts";
import type { Api } from "../../service/api.ts";
import { awaitOutcome, outcomeIfAsked, showQuestion } from "../../service/present.ts";
import { checkPrompt, checkSize } from "../../service/prompt-check.ts";
import { busy } from "../../session/busy.ts";
import { describeTurn, knownTurn } from "../../session/outcome.ts";
import { ownerOf } from "../../store/owner.ts";
import { handle } from "../handler.ts";
import { pageByIndex } from "../paging.ts";

function turnNow({ hub }: Api, { id, turn_id }: Record<"id" | "turn_id", string>): Turn {
  const view = hub.store.view(id);
  return describeTurn(view, knownTurn(view.state, turn_id));
}

export const sendTurn = handle(routes.sendTurn, async (call) => {
  const { api, params, query, body, by, receipt } = call;
  const { id } = params;
  const { images: imageIds, client_id: source, ...message } = body;
  api.config.get();
  await checkPrompt(body, by);
  const images = imageIds?.map((imageId) => {
    try {
      return findImage(api.hub.store.dirOf(id), imageId);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(
        "bad_image",
        "`images` takes the ids that this session's image uploads returned.",
      );
    }
  });
  const sent = await api.hub.order(id, { type: "send", ...message, images, source, by, receipt });
  const { turn_id = "", delivery = "started" } = sent;
  return {
    session_id: id,
    turn_id,
    delivery,
    outcome: await outcomeIfAsked(call, id, turn_id, query.wait),
  };
});

export const listTurns = handle(routes.listTurns, ({ api, params, query }) => {
  const view = api.hub.store.view(params.id);
  const { turns } = view.state;
  return pageByIndex(
    turns,
    query,
    (index) => turns[index] && describeTurn(view, turns[index]),
    (index) =>
      view.log.sizeOf(turns[index]?.inputSeq ?? 1) + view.log.sizeOf(turns[index]?.endSeq ?? 1),
  );
});

export const getTurn = handle(routes.getTurn, ({ api, params }) => turnNow(api, params));

export const cancelTurn = handle(routes.cancelTurn, async ({ api, params, by }) => {
  if (!turnNow(api, params).ended_at)
    await api.hub.order(params.id, { type: "cancel", turn_id: params.turn_id, by });
  return turnNow(api, params);
});

export const getBusy = handle(routes.getBusy, (call) => {
  const { id } = call.params;
  const now = busy(call.api.hub.store.view(id).state, call.query);
  return { ...now, question: now.question && showQuestion(call, id, now.question) };
});

export const prepareWait = handle(routes.prepareWait, ({ api, params, body: { turn_id } }) => {
  const { state, dir } = api.hub.store.view(params.id);
  const current = (state.turn ?? state.queue[0])?.id;
  const known_turn = turn_id === undefined || state.turnsById.has(turn_id);
  return {
    session_id: state.id,
    cursor: state.cursor,
    live: ownerOf(dir) !== undefined,
    running: current !== undefined,
    turn_id: (known_turn ? turn_id : undefined) ?? current,
    known_turn,
  };
});

export const waitForOutcome = handle(routes.waitForOutcome, (call) => {
  const { state } = call.api.hub.store.view(call.params.id);
  const { cursor = state.cursor, turn_id, timeout } = call.query;
  if (turn_id !== undefined) knownTurn(state, turn_id);
  else if (cursor > state.cursor) {
    throw new Refusal(
      "invalid_request",
      `A cursor is an event's seq, and this session's run from 0 to ${state.cursor}.`,
    );
  }
  return awaitOutcome(call, state.id, { cursor, turn_id }, { seconds: timeout });
});

export const answerQuestion = handle(routes.answerQuestion, async (call) => {
  const { api, params, query, body: answer, by, receipt } = call;
  const { id, question_id } = params;
  checkSize("answer", answer.text ?? "", LIMITS.prompt_bytes);
  const { turn_id = "" } = await api.hub.order(id, {
    type: "answer",
    question_id,
    answer,
    by,
    receipt,
  });
  return { turn_id, outcome: await outcomeIfAsked(call, id, turn_id, query.wait) };
});
