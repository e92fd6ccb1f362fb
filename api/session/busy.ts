// Whether a session is at work, and what that rules out.

import type { RestartHold } from "../contract/problem.ts";
import type { Question } from "../contract/questions.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Busy } from "../contract/turns.ts";
import { getRunningSpending } from "./budget.ts";
import { hasActiveReminders } from "./reminders.ts";
import { isContinueOffer, type SessionState } from "./state.ts";
import { hasRunningTasks, hasUnreportedTasks } from "./tasks.ts";

/** Work that a restart would interrupt. */
interface RestartBlocker {
  reason: RestartHold;
  description: string;
  applies(state: SessionState): boolean;
}

/** The most specific comes first. */
const RESTART_BLOCKERS: readonly RestartBlocker[] = [
  {
    reason: "continue_offered",
    description: "the offer to continue waits for an answer",
    applies: (state) => isContinueOffer(state.question?.question),
  },
  {
    reason: "relays_open",
    description: "a delegate's question is open here",
    applies: (state) => state.question?.question.relayed_from !== undefined,
  },
  {
    reason: "question_pending",
    description: "a question waits for an answer",
    applies: (state) => state.question !== undefined,
  },
  {
    reason: "command_running",
    description: "a command is running",
    applies: (state) => state.turn?.isCommand === true || state.sideCommands.size > 0,
  },
  {
    reason: "turn_running",
    description: "a turn is running",
    applies: (state) => state.turn !== undefined,
  },
  {
    reason: "input_queued",
    description: "a turn is queued",
    applies: (state) => state.queue.length > 0,
  },
  {
    reason: "background_tasks",
    description: "background tasks are running",
    applies: hasRunningTasks,
  },
];

const QUESTION_SUBJECTS: Record<string, string> = {
  approval: "An approval",
  tool_call: "A client tool's call",
};

/** Tells whether a message would have to wait. With `queue`, only an open question counts. */
export function describeBusy(state: SessionState, { queue = false } = {}): Busy {
  if (state.question) return describeOpenQuestion(state.question.question);

  const turn = state.turn ?? state.queue[0];
  if (queue || !turn) return { busy: false };

  const detail = "A turn is running. Wait for it, queue the message behind it, or cut in.";
  return { busy: true, reason: "turn_running", detail, turn_id: turn.id };
}

function describeOpenQuestion(question: Question): Busy {
  const isApproval = question.kind === "approval";
  const subject = QUESTION_SUBJECTS[question.kind] ?? "A question";

  return {
    busy: true,
    reason: isApproval ? "approval_pending" : "question_pending",
    detail: `${subject} is waiting for an answer. Answer it, or cancel the turn.`,
    turn_id: question.turn_id,
    question,
  };
}

/** Throws a `busy` refusal if a message would have to wait. */
export function checkNotBusy(state: SessionState, options?: { queue: boolean }): void {
  const { detail, reason, turn_id } = describeBusy(state, options);
  if (detail) throw new Refusal("busy", detail, { reason, session_id: state.id, turn_id });
}

/**
 * Throws a `busy` refusal if deleting the session, or taking it from its worker, would end work.
 */
export function checkAtRest(state: SessionState): void {
  const { busy, question, reason, turn_id } = describeBusy(state);
  if (busy) {
    const cause = question ? "A turn is waiting for an answer." : "A turn is running.";
    const detail = `${cause} Let it end, or stop the session first.`;
    throw new Refusal("busy", detail, { reason, session_id: state.id, turn_id });
  }

  if (hasRunningTasks(state)) {
    const detail = "Background tasks are running. Wait for them, or stop the session first.";
    throw new Refusal("busy", detail, { reason: "background_tasks", session_id: state.id });
  }
}

/**
 * Returns the refusal that names what a restart would interrupt, if it would interrupt anything.
 */
export function restartHold(state: SessionState): Refusal | undefined {
  const blocker = RESTART_BLOCKERS.find(({ applies }) => applies(state));
  if (!blocker) return undefined;

  const advice = "Try again later, or defer it with when_idle (--when-idle).";
  const detail = `Not now: ${blocker.description}. ${advice}`;
  return new Refusal("restart_refused", detail, { reason: blocker.reason, session_id: state.id });
}

/** Whether the session has work that goes on unasked. An open question alone is none. */
export function needsWorker(state: SessionState): boolean {
  if (state.sideCommands.size > 0 || hasRunningTasks(state)) return true;

  // Someone has to end a waiting turn when its time is up.
  if (state.question) return getRunningSpending(state)?.budget?.seconds !== undefined;
  if (state.turn || state.queue.length > 0 || state.restartRequested) return true;

  // Nothing is delivered to a stopped session until the next message, which wakes it.
  if (state.stopped) return false;

  return hasUnreportedTasks(state) || hasActiveReminders(state) || state.delegations.size > 0;
}
