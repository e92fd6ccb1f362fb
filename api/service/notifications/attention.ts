// Which of a session's events need a person.
import type { SessionEvent } from "../../contract/events.ts";
import type { Attention } from "../../contract/webhooks.ts";
import type { SessionState } from "../../session/state.ts";

const FAILURES = ["failed", "limit", "no_answer", "worker_gone"];
/** Whoever ended the turn knows of it. */
const ENDED_ON_REQUEST = ["canceled", "stopped"];

export type NotifiedEvent = SessionEvent<"turn.ended" | "question.asked">;

/** Returns why an event needs a person, judged by its session's state now, or undefined. */
export function findAttention(
  state: SessionState,
  event: NotifiedEvent,
  longTurnSeconds: number,
): Attention | undefined {
  if (event.type === "question.asked") {
    const { id, kind, relayed_from } = event.question;

    // A program answers a tool call, and a delegate's question was told of in its own session.
    const isForPerson = kind !== "tool_call" && relayed_from === undefined;
    return isForPerson && !state.settledQuestions.has(id) ? "question" : undefined;
  }

  // A delegate reports to its parent.
  if (state.parentId !== undefined || ENDED_ON_REQUEST.includes(event.status)) return undefined;

  // Whoever gave a command is told at once if it fails.
  const turn = state.turnsById.get(event.turn_id);
  const isWatched = turn?.isCommand && !event.schedule;
  if (FAILURES.includes(event.status) && !isWatched) return "failure";
  if (event.schedule) return "scheduled_turn";

  const startedAt = turn?.spending?.startedAt ?? event.at;
  const seconds = (Date.parse(event.at) - Date.parse(startedAt)) / 1000;
  return seconds >= longTurnSeconds ? "long_turn" : undefined;
}
