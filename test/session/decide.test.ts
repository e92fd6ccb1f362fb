import fc from "fast-check";
import { expect, test } from "vitest";
import { EVENTS } from "../../api/contract/events.ts";
import { Refusal } from "../../api/contract/refusal.ts";
import { decideAnswer } from "../../api/session/answer.ts";
import { emptyConversation, foldConversation } from "../../api/session/conversation.ts";
import { fold } from "../../api/session/fold.ts";
import { findAccepted } from "../../api/session/receipts.ts";
import { planRecovery } from "../../api/session/recovery.ts";
import { decideNote, decideSend } from "../../api/session/send.ts";
import { emptyState } from "../../api/session/state.ts";
import { endTurn, readSteers, startTurn, toolResult } from "../../api/session/turn-events.ts";
import { findInvalidField } from "../../api/store/doctor/salvage.ts";
import { RULES } from "../chaos/check.ts";
import { noEvidence } from "../chaos/evidence.ts";
import { assertCallsHaveResults } from "./valid-history.ts";

const by = { token: "main", scope: "admin", parent: false };

/** The pure rules, with the least of an engine around them. */
function newSession() {
  const [state, conversation, log, sent] = [emptyState("s"), emptyConversation(), [], []];
  const commit = (drafts) => {
    for (const draft of drafts) {
      const event = JSON.parse(
        JSON.stringify({ ...draft, seq: log.length + 1, at: "2030-01-01T00:00:00Z" }),
      );
      expect([event.type in EVENTS, findInvalidField(event)]).toEqual([true, undefined]);
      log.push(event);
      fold(state, event);
      foldConversation(conversation, event);
    }
  };
  const order = (decide) => {
    const text = `said-${sent.length}.`;
    const receipt = { key: text, request: "r" };
    const entry = { text, session: "s", acknowledged: false };
    sent.push(entry);
    const before = JSON.stringify([state.turn, state.queue, state.inbox, state.question]);
    let drafts = [];
    try {
      drafts = decide(text, receipt);
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
    expect(JSON.stringify([state.turn, state.queue, state.inbox, state.question])).toBe(before);
    commit(drafts);
    const accepted = findAccepted(state, receipt);
    expect(accepted !== undefined).toBe(drafts.length > 0);
    Object.assign(entry, { acknowledged: drafts.length > 0, turn_id: accepted?.turn_id });
  };
  commit([{ type: "session.created", format: 1, session_id: "s", dir: "/", setup: {} }]);
  return { state, conversation, log, sent, commit, order };
}

const OFFERS = {
  question: { options: ["Yes", "yes", "No"], effects: ["answer", "answer", "answer"] },
  approval: { options: ["Allow once", "Deny"], effects: ["permit", "deny"] },
  continue: { options: ["Continue", "Stop"], effects: ["spend", "deny"] },
};

const STEPS = {
  send: ({ state, order }, fields) =>
    order((prompt, receipt) => decideSend(state, { prompt, by, receipt, ...fields })),
  note: ({ state, order }) => order((text, receipt) => decideNote(state, { text, by, receipt })),
  answer: ({ state, order }, answer) =>
    order((text, receipt) => {
      const question_id = state.question?.question.id ?? "q_0";
      return decideAnswer(state, { question_id, answer: { ...answer, text }, by, receipt }, "soft");
    }),
  cancel({ state, commit }, index) {
    const open = state.turns.filter((turn) => turn.endSeq === undefined);
    if (open.length > 0)
      commit(endTurn(state, open[index % open.length].id, { status: "canceled" }));
  },
  crash: ({ state, commit }, silentMs) => commit(planRecovery(state, silentMs).drafts),
  ask({ state: { turn, question, cursor }, commit }, kind) {
    if (!turn || question) return;
    const fields = {
      ...OFFERS[kind],
      allowed_options: [],
      multi_select: false,
      allow_freeform: kind === "question",
    };
    const asked = { id: `q_${cursor}`, turn_id: turn.id, kind, text: "?", ...fields };
    commit([{ type: "question.asked", turn_id: turn.id, question: asked, asked_by: asked.id }]);
  },
  work({ state, log, commit }, calls) {
    const { turn, queue, question, cursor } = state;
    const [open] = turn?.calls.values() ?? [];
    if (!turn && queue[0]) {
      const { turn_id, message, is_command } = log[queue[0].inputSeq - 1];
      commit(startTurn({ turn_id, message, is_command }));
    }
    if (!turn || question) return;
    if (open?.started)
      return commit([toolResult(turn.id, open.call, { tool_status: "ok", text: "" })]);
    if (open) return commit([{ type: "tool.started", turn_id: turn.id, call: open.call }]);
    if (turn.isCommand || calls === 0)
      return commit(endTurn(state, turn.id, { status: "answered" }));
    const tool_calls = Array.from({ length: calls }, (_, n) => ({
      id: `${cursor}.${n}`,
      name: "x",
      arguments: {},
    }));
    const message = { id: `m${cursor}`, role: "assistant", text: "", tool_calls };
    commit([...readSteers(state), { type: "message.added", turn_id: turn.id, message }]);
  },
};

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const labels = fc.constantFrom(
  "Yes",
  "YES",
  " no ",
  "Allow once",
  "deny",
  "Continue",
  "stop",
  "",
  "__proto__",
);
const step = (name, argument) => fc.tuple(fc.constant(name), argument);
const sending = some({
  delivery: fc.constantFrom("steer", "queue", "cut"),
  unless_busy: fc.boolean(),
  command: fc.constantFrom(undefined, undefined, "turn", "side"),
  kind: fc.constantFrom(undefined, "report"),
  output_schema: fc.constantFrom(undefined, {}),
});
const anyStep = fc.oneof(
  { weight: 4, arbitrary: step("send", sending) },
  { weight: 5, arbitrary: step("work", fc.nat(3)) },
  {
    weight: 2,
    arbitrary: step(
      "answer",
      some({ options: fc.array(labels, { maxLength: 2 }), dismiss: fc.boolean() }),
    ),
  },
  step("note", fc.constant(undefined)),
  step("cancel", fc.nat(5)),
  step("crash", fc.constantFrom(0, 3_600_000)),
  step("ask", fc.constantFrom(...Object.keys(OFFERS))),
);

test("any order of messages, answers, cancels and crashes loses nothing and leaves a valid history", () => {
  const property = fc.property(fc.array(anyStep, { maxLength: 60, size: "max" }), (steps) => {
    const session = newSession();
    const { state, log, sent, conversation } = session;
    for (const [name, argument] of steps) STEPS[name](session, argument);
    while (state.turns.some((turn) => turn.endSeq === undefined)) STEPS.cancel(session, 0);

    const evidence = { ...noEvidence(), sent, logs: { s: log } };
    expect(Object.values(RULES).flatMap((rule) => [...rule(evidence)])).toEqual([]);
    expect([state.turn, state.question, state.queue, state.inbox]).toEqual([
      undefined,
      undefined,
      [],
      [],
    ]);
    assertCallsHaveResults(conversation.messages);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
