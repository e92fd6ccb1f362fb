// The log is the same for everyone. These add what depends on the caller and on the moment: the
// options that the caller may choose, the session's worker and the state of its folder.
import type { ParentLevel } from "../contract/common.ts";
import type { SessionEvent } from "../contract/events.ts";
import type { Question } from "../contract/questions.ts";
import type { Session } from "../contract/sessions.ts";
import type { Outcome } from "../contract/turns.ts";
import { levelInForce, questionFor } from "../session/permissions.ts";
import { sessionFolderProblem } from "../workspace/folder.ts";
import type { Api, CallContext } from "./api.ts";

/** Adds the worker, the folder's state and the caller's rights to what the log tells. */
export function presentSession({ api, by }: CallContext, session: Session): Session {
  const owner = api.workers.findOwner(session.id);
  const level = getParentLevel(api, session.parent_answers);
  const isContinued = session.continued_by !== undefined && api.store.has(session.continued_by);

  return {
    ...session,
    worker: owner ? { pid: owner.pid, version: owner.version } : null,
    question: session.question && questionFor(session.question, by, level),
    parent_answers: level,
    continued_by: isContinued ? session.continued_by : undefined,
    problem: session.problem ?? sessionFolderProblem(session.dir, session),
  };
}

/** Adds the options that this caller may choose to a question of the session `id`. */
export function presentQuestion(
  { api, by }: CallContext,
  id: string,
  question: Question,
): Question {
  const { setup } = api.store.view(id).state;
  return questionFor(question, by, getParentLevel(api, setup.parent_answers));
}

/** Returns an event as this caller sees it. Only a question differs between callers. */
export function presentEvent(call: CallContext, id: string, event: SessionEvent): SessionEvent {
  if (event.type !== "question.asked") return event;
  return { ...event, question: presentQuestion(call, id, event.question) };
}

/** Returns an outcome as this caller sees it. */
export function presentOutcome(call: CallContext, outcome: Outcome): Outcome {
  if (!outcome.question) return outcome;
  return { ...outcome, question: presentQuestion(call, outcome.session_id, outcome.question) };
}

function getParentLevel({ config }: Api, sessionLevel: string | undefined): ParentLevel {
  return levelInForce(config.latest().guardrails.parent_answers, sessionLevel);
}
