import type { Answer } from "../contract/questions.ts";
import { newId } from "../session/ids.ts";
import type { LiveSession, NewQuestion } from "./feature.ts";

/** Resolves when the question that is open now is settled: with its answer, or with none if it was withdrawn. */
function settlement(session: LiveSession, signal: AbortSignal): Promise<Answer | undefined> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const leave = (): void => {
      stop();
      signal.removeEventListener("abort", abort);
    };
    const abort = (): void => {
      leave();
      reject(signal.reason);
    };
    const stop = session.listen((event) => {
      if (event.type !== "question.answered" && event.type !== "question.withdrawn") return;
      leave();
      resolve(event.type === "question.answered" ? event.answer : undefined);
    });
    signal.addEventListener("abort", abort);
  });
}

export async function noOpenQuestion(session: LiveSession, signal: AbortSignal): Promise<void> {
  while (session.state.question) await settlement(session, signal);
  signal.throwIfAborted();
}

/** See LiveSession.ask. A question that is withdrawn counts as dismissed. */
export async function ask(
  session: LiveSession,
  turn_id: string,
  asked_by: string,
  draft: NewQuestion,
  signal: AbortSignal,
): Promise<Answer> {
  const earlier = session.state.turn?.answers.get(asked_by);
  if (earlier) return earlier;
  while (session.state.question) await settlement(session, signal);
  signal.throwIfAborted();
  const question = { id: newId("q"), turn_id, ...draft, allowed_options: draft.options };
  session.commit([{ type: "question.asked", turn_id, question, asked_by }]);
  const answer = await settlement(session, signal);
  signal.throwIfAborted();
  return answer ?? { dismiss: true };
}
