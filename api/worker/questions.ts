// Asking a question and waiting for its answer. A session has one open question at a time.

import type { Answer } from "../contract/questions.ts";
import type { LiveSession, NewQuestion } from "../engine/feature.ts";
import { deniesQuestions, describeDenial, NOBODY_ANSWERS } from "../session/denials.ts";
import { newId } from "../session/ids.ts";

/** Implements LiveSession.ask. */
export async function askQuestion(
  session: LiveSession,
  turn_id: string,
  asked_by: string,
  draft: NewQuestion,
  signal: AbortSignal,
): Promise<Answer> {
  const earlier = session.state.turn?.answers.get(asked_by);
  if (earlier) return session.synced().then(() => earlier);

  // A tool call is put to a program, which is there when no person is.
  if (deniesQuestions(session.state) && draft.kind !== "tool_call") {
    signal.throwIfAborted();
    session.commit([{ type: "question.denied", turn_id, denial: describeDenial(draft), asked_by }]);
    return NOBODY_ANSWERS;
  }

  // No await may come between the last look at the open question and the commit.
  while (session.state.question) await waitForAnswer(session, signal);
  signal.throwIfAborted();

  const question = { id: newId("q"), turn_id, ...draft, allowed_options: draft.options };
  session.commit([{ type: "question.asked", turn_id, question, asked_by }]);

  const answer = await waitForAnswer(session, signal);
  await session.synced();
  signal.throwIfAborted();
  return answer ?? { dismiss: true };
}

/** Resolves when the session has no open question. */
export async function waitForQuestions(session: LiveSession, signal: AbortSignal): Promise<void> {
  while (session.state.question) await waitForAnswer(session, signal);
  signal.throwIfAborted();
}

/** Resolves with the answer to the question that is open now, or with none if it is withdrawn. */
function waitForAnswer(session: LiveSession, signal: AbortSignal): Promise<Answer | undefined> {
  signal.throwIfAborted();

  return new Promise((resolve, reject) => {
    const stopListening = session.listen((event) => {
      if (event.type !== "question.answered" && event.type !== "question.withdrawn") return;

      stopListening();
      signal.removeEventListener("abort", abort);
      resolve(event.type === "question.answered" ? event.answer : undefined);
    });

    function abort(): void {
      stopListening();
      reject(signal.reason);
    }
    signal.addEventListener("abort", abort, { once: true });
  });
}
