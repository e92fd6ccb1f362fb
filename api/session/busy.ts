import type { Busy } from "../contract/turns.ts";
import { hasBackgroundWork } from "./background.ts";
import type { SessionState } from "./state.ts";

/** Whether a message would have to wait. One that is content to queue is held up only by a question. */
export function busy(state: SessionState, { queue = false } = {}): Busy {
  const question = state.question?.question;
  if (question) {
    const approval = question.kind === "approval";
    return {
      busy: true,
      reason: approval ? "approval_pending" : "question_pending",
      detail: `${approval ? "An approval" : "A question"} is waiting for an answer. Answer it, or cancel the turn.`,
      turn_id: question.turn_id,
      question,
    };
  }
  const turn_id = (state.turn ?? state.queue[0])?.id;
  if (queue || turn_id === undefined) return { busy: false };
  const detail = "A turn is running. Wait for it, queue the message behind it, or cut in.";
  return { busy: true, reason: "turn_running", detail, turn_id };
}

/** Whether the session has work that goes on without anyone asking. An open question needs no process. */
export function needsWorker(state: SessionState): boolean {
  const turns = state.turn !== undefined || state.queue.length > 0 || state.restartRequested;
  return (turns && !state.question) || state.asides.size > 0 || hasBackgroundWork(state);
}
