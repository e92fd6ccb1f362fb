// Sessions, questions and outcomes as one caller sees them.
import type { ParentLevel } from "../contract/common.ts";
import type { Sender, SessionEvent } from "../contract/events.ts";
import type { Question } from "../contract/questions.ts";
import type { Session } from "../contract/sessions.ts";
import type { Outcome } from "../contract/turns.ts";
import type { WaitOptions } from "../engine/peers.ts";
import { describeSession } from "../session/describe.ts";
import type { WaitPoint } from "../session/outcome.ts";
import { levelInForce, questionFor } from "../session/permissions.ts";
import { ownerOf } from "../store/owner.ts";
import { folderProblem } from "../workspace/folder.ts";
import type { Api, CallContext } from "./api.ts";

export interface Viewer {
  api: Api;
  by: Sender;
}

function levelOf({ api }: Viewer, own: string | undefined): ParentLevel {
  return levelInForce(api.config.latest().guardrails.parent_answers, own);
}

export function showQuestion(viewer: Viewer, id: string, question: Question): Question {
  const own = viewer.api.hub.store.view(id).state.setup.parent_answers;
  return questionFor(question, viewer.by, levelOf(viewer, own));
}

export function showEvent(viewer: Viewer, id: string, event: SessionEvent): SessionEvent {
  return event.type === "question.asked"
    ? { ...event, question: showQuestion(viewer, id, event.question) }
    : event;
}

/** Adds to what the log tells: the worker, the folder's state and the caller's rights. */
export function showSession(viewer: Viewer, session: Session): Session {
  const { store } = viewer.api.hub;
  const owner = ownerOf(store.dirOf(session.id));
  const level = levelOf(viewer, session.parent_answers);
  return {
    ...session,
    worker: owner ? { pid: owner.pid, version: owner.version } : null,
    question: session.question && questionFor(session.question, viewer.by, level),
    parent_answers: level,
    continued_by:
      session.continued_by && store.has(session.continued_by) ? session.continued_by : undefined,
    problem: session.problem ?? folderProblem(session.dir),
  };
}

export function currentSession(viewer: Viewer, id: string): Session {
  return showSession(viewer, describeSession(viewer.api.hub.store.view(id).state));
}

export function showOutcome(viewer: Viewer, outcome: Outcome): Outcome {
  const { session_id, question } = outcome;
  return question ? { ...outcome, question: showQuestion(viewer, session_id, question) } : outcome;
}

/** Only a caller that may send can wake a session by waiting on it. */
export const mayWake = ({ by }: Viewer): boolean => by.scope !== "read";

export type Waiter = CallContext;

export async function awaitOutcome(
  call: Waiter,
  id: string,
  point: Partial<WaitPoint>,
  options: Pick<WaitOptions, "seconds" | "justOrdered">,
): Promise<Outcome> {
  const outcome = await call.api.hub.wait(id, point, {
    ...options,
    signal: call.getAbortSignal(),
    wake: mayWake(call),
  });
  return showOutcome(call, outcome);
}

/** For a route's `?wait=`: the turn's outcome, unless the caller did not ask to wait. */
export async function outcomeIfAsked(
  call: Waiter,
  id: string,
  turn_id: string,
  seconds: number,
): Promise<Outcome | undefined> {
  if (seconds === 0) return undefined;
  return awaitOutcome(call, id, { turn_id }, { seconds, justOrdered: true });
}
