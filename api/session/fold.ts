// Folding is how a session's state is built: each event of its log is applied in order.

import { clearMap } from "../base/clear-map.ts";
import type { EventType, SessionEvent } from "../contract/events.ts";
import type { Message, Usage } from "../contract/messages.ts";
import { SEARCHED_PROMPT_CHARACTERS } from "../contract/search.ts";
import { findApprovedScope } from "./approval-scope.ts";
import { foldSpending } from "./budget.ts";
import { foldDelegations } from "./delegations.ts";
import { foldDenial } from "./denials.ts";
import { accumulateUsage, foldLedger } from "./ledger.ts";
import { foldPauses } from "./pauses.ts";
import { recordPlan } from "./plan.ts";
import { createPreview } from "./preview.ts";
import { foldReceipt } from "./receipts.ts";
import { foldReminders } from "./reminders.ts";
import {
  type ActiveTurn,
  createEmptyUsage,
  isContinueOffer,
  type SessionState,
  type TurnRecord,
} from "./state.ts";
import { foldTasks } from "./tasks.ts";

const MAX_WARNINGS = 10;

/**
 * Notices that are not repeated among a turn's warnings. A wait that comes to nothing is in the
 * turn's `detail`, and a missing memory is in the response that created the session.
 */
const REPORTED_ELSEWHERE = ["retry", "loading", "memory"];

type Folds = { [Type in EventType]?: (state: SessionState, event: SessionEvent<Type>) => void };

const FOLDS: Folds = {
  "session.created"(state, event) {
    state.dir = event.dir;
    state.setup = { ...event.setup };
    state.parentId = event.parent_id;
    state.continues = event.continues;
    state.forkedFrom = event.forked_from;
    state.createdWith = event.receipt;
    state.createdAt = event.at;
  },

  "session.updated"(state, event) {
    Object.assign(state.setup, event.setup);
  },

  "session.stopped"(state) {
    state.stopped = true;
    state.restartRequested = false;
  },

  "restart.requested"(state) {
    state.restartRequested = true;
  },

  "restart.finished"(state) {
    state.restartRequested = false;
  },

  "turn.queued"(state, event) {
    state.queue.push(recordTurn(state, event));
    state.stopped = false;
  },

  "turn.started"(state, event) {
    recordTurn(state, event);
    removeFromQueue(state, event.turn_id);
    state.stopped = false;

    const { until, untilRounds } = getCheckSettings(state, event);
    state.turn = {
      id: event.turn_id,
      promptId: event.message_id,
      by: event.by,
      outputSchema: event.output_schema,
      isCommand: event.is_command === true,
      schedule: event.schedule,
      until,
      untilRounds,
      steps: 0,
      resumes: 0,
      usage: createEmptyUsage(),
      calls: new Map(),
      answers: new Map(),
      approvedScopes: new Map(),
    };
  },

  "turn.resumed"(state, event) {
    if (state.turn) state.turn.resumes++;
    state.liveTextResetSeq = event.seq;
  },

  "turn.ended"(state, event) {
    recordTurn(state, event).endSeq = event.seq;
    state.endings.push(event.seq);
    removeFromQueue(state, event.turn_id);

    const wasSideCommand = state.sideCommands.delete(event.turn_id);
    if (wasSideCommand) return;

    state.lastTurn = { id: event.turn_id, status: event.status, ended_at: event.at };
    if (state.turn?.id !== event.turn_id) return;

    state.turn = undefined;
    state.warnings = [];
    clearMap(state.denials);
    state.liveTextResetSeq = event.seq;
  },

  "command.started"(state, event) {
    recordTurn(state, event).isCommand = true;
    if (state.turn?.id === event.turn_id) recordInput(state, event);
    else state.sideCommands.add(event.turn_id);
  },

  "message.queued"(state, event) {
    state.inbox.push(event);
  },

  "message.added"(state, event) {
    const { message } = event;
    state.messages.push(event.seq);
    if (state.turn) state.turn.pendingAnswer = undefined;
    if (message.role === "assistant") return foldReply(state, event);

    if (state.inbox.length > 0) {
      state.inbox = state.inbox.filter((entry) => entry.message.id !== message.id);
    }
    if (message.kind === "turn_note") state.hasUnansweredNote = true;
    recordInput(state, event);
    updatePreview(state, message);
  },

  "tool.started"(state, event) {
    const open = state.turn?.calls.get(event.call.id);
    if (open) Object.assign(open, { call: event.call, started: true });
  },

  "tool.finished"(state, event) {
    state.messages.push(event.seq);
    state.totals.toolCalls++;
    state.turn?.calls.delete(event.message.tool_call_id ?? "");
  },

  "question.asked"(state, event) {
    state.question = { question: event.question, askedBy: event.asked_by };
  },

  "question.answered"(state, event) {
    const { turn, question: open } = state;
    if (turn && open) {
      turn.answers.set(open.askedBy, event.answer);
      turn.approvedScopes.set(open.askedBy, findApprovedScope(open.question, event.answer));
      if (isContinueOffer(open.question)) turn.steps = 0;
    }
    settleQuestion(state, event);
  },

  "question.withdrawn": settleQuestion,

  "question.denied": foldDenial,

  "check.started"({ turn }, { text, output }) {
    if (turn) turn.pendingAnswer = { text, output, isChecked: false };
  },

  "check.finished"({ turn }, { check }) {
    if (!turn) return;

    turn.check = check;
    turn.resumes = 0;
    if (turn.pendingAnswer) turn.pendingAnswer.isChecked = true;
  },

  notice({ warnings }, { level, code, text }) {
    if (level !== "warn" || REPORTED_ELSEWHERE.includes(code)) return;
    if (warnings.length < MAX_WARNINGS && !warnings.includes(text)) warnings.push(text);
  },

  "plan.updated"(state, { plan, turn_id }) {
    recordPlan(state, plan, turn_id);
  },

  "usage.added"({ totals }, { usage }) {
    totals.usage = addUsage(totals.usage, usage);
  },

  "context.rewritten"(state, event) {
    state.totals.usage = addUsage(state.totals.usage, event.summary?.usage);
    state.context.used = event.used_tokens ?? state.context.used;

    const redone = state.turnsById.get(event.redone_turn ?? "");
    if (redone?.undoneMessages) {
      state.messages = [...state.messages, ...redone.undoneMessages].sort((a, b) => a - b);
      redone.undoneMessages = undefined;
    }

    const undone = state.turnsById.get(event.before_turn ?? "");
    if (!undone) return;

    const first = undone.startSeq ?? undone.inputSeq;
    const last = undone.endSeq ?? event.seq;
    undone.undoneMessages = state.messages.filter((seq) => seq >= first && seq <= last);
    state.messages = state.messages.filter((seq) => seq < first || seq > last);
    state.hasUnansweredNote = false;
  },
};

/**
 * Applies one event to the state. It works in place, so that a long session's next event costs no
 * more than a short one's. An event of an unknown type only moves the cursor.
 */
export function fold(state: SessionState, event: SessionEvent): void {
  foldByType(state, event.type, event);
  foldPauses(state, event);
  foldBackground(state, event);
  foldSpending(state, event);
  foldLedger(state.ledger, event);
  foldReceipt(state, event);

  state.cursor = event.seq;
  state.updatedAt = event.at;
}

/** Applies one event to the work that goes on between turns, and to nothing else. */
export function foldBackground(state: SessionState, event: SessionEvent): void {
  foldTasks(state, event);
  foldReminders(state, event);
  foldDelegations(state, event);
}

function foldByType<Type extends EventType>(
  state: SessionState,
  type: Type,
  event: SessionEvent<Type>,
): void {
  if (Object.hasOwn(FOLDS, type)) FOLDS[type]?.(state, event);
}

/** Returns the record of the event's turn, which it creates if this is the turn's first event. */
function recordTurn(state: SessionState, event: SessionEvent & { turn_id: string }): TurnRecord {
  let record = state.turnsById.get(event.turn_id);
  if (!record) {
    record = { id: event.turn_id, inputSeq: event.seq };
    state.turns.push(record);
    state.turnsById.set(record.id, record);
  }

  if (event.type === "turn.started") record.startSeq = event.seq;
  return record;
}

/** A turn without a check of its own has the session's, until the model has first replied. */
function getCheckSettings(
  { setup, totals }: SessionState,
  event: SessionEvent<"turn.started">,
): Pick<ActiveTurn, "until" | "untilRounds"> {
  const usesOwn = event.until !== undefined || totals.steps > 0;
  const { until, until_rounds } = usesOwn ? event : setup;
  return { until, untilRounds: until_rounds };
}

/** A turn that never queued has its prompt in the event after `turn.started`. */
function recordInput(state: SessionState, event: SessionEvent & { message: Message }): void {
  if (state.turn?.promptId !== event.message.id) return;

  const record = state.turnsById.get(state.turn.id);
  if (record && record.inputSeq === record.startSeq) record.inputSeq = event.seq;
}

function removeFromQueue(state: SessionState, turnId: string): void {
  const index = state.queue.findIndex((queued) => queued.id === turnId);
  if (index >= 0) state.queue.splice(index, 1);
}

function settleQuestion(state: SessionState, event: { question_id: string }): void {
  state.settledQuestions.add(event.question_id);
  state.question = undefined;
}

/** The preview is the first prompt. Until there is one, the first note stands in. */
function updatePreview(state: SessionState, { kind, text }: Message): void {
  if (state.firstPrompt !== undefined) return;

  if (kind === undefined) {
    state.preview = createPreview(text);
    state.firstPrompt = text.slice(0, SEARCHED_PROMPT_CHARACTERS);
  } else if (kind === "note" && !state.preview) {
    state.preview = createPreview(`note: ${createPreview(text)}`);
  }
}

function foldReply(state: SessionState, event: SessionEvent<"message.added">): void {
  const { turn, totals } = state;
  const { usage, timing, interrupted, tool_calls } = event.message;

  state.hasUnansweredNote = false;
  state.liveTextResetSeq = event.seq;
  totals.steps++;

  if (turn) {
    if (!interrupted) turn.steps++;
    turn.resumes = 0;
    turn.calls = new Map(tool_calls?.map((call) => [call.id, { call, started: false }]));
    clearMap(turn.answers);
    clearMap(turn.approvedScopes);
    turn.usage = addUsage(turn.usage, usage);
  }

  if (usage) {
    totals.usage = addUsage(totals.usage, usage);
    state.context = { used: usage.input_tokens + usage.output_tokens, window: event.window_tokens };
  }

  if (usage && timing) {
    totals.timed.replies++;
    totals.timed.firstTokenMs += timing.first_token_ms;
    totals.timed.writingMs += timing.total_ms - timing.first_token_ms;
    totals.timed.outputTokens += usage.output_tokens;
  }
}

/** Returns the sum of two usages. It has a cost only if one of them has. */
export function addUsage(sum: Usage, more: Usage | undefined): Usage {
  if (!more) return sum;

  const total = { ...sum };
  accumulateUsage(total, more);
  return total;
}
