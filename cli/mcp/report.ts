import type { Outcome, OutcomeStatus } from "chi-sdk";

const STATUSES: Partial<Record<OutcomeStatus, string>> = {
  answered: "done",
  command: "done",
  running: "running",
  question: "waiting_for_answer",
};

/** A token holds all that a wait needs, so it outlives this process. */
export const tokenOf = (session: string, turn: string | undefined): string =>
  turn ? `${session}:${turn}` : session;

export function parseToken(token: string): { session: string; turnId: string | undefined } {
  const [session = "", turnId] = token.trim().split(":");
  return { session, turnId };
}

/** An outcome as the calling agent reads it, with what it can do next. */
export function reportOf(outcome: Outcome): Record<string, unknown> {
  const { session_id: session, turn_id } = outcome;
  const status = STATUSES[outcome.status] ?? "error";
  const token = tokenOf(session, turn_id);
  if (outcome.status === "running")
    return { status, session, token, next: "Call chi_wait with this token." };
  if (outcome.status === "answered" || outcome.status === "command")
    return { status, session, answer: outcome.text };
  if (outcome.status !== "question")
    return { status, session, reason: outcome.status, detail: outcome.detail };
  const { id, kind, text, options, allowed_options, multi_select, allow_freeform } =
    outcome.question;
  return {
    status,
    session,
    token,
    question: { id, kind, text, options, allowed_options, multi_select, allow_freeform },
    next: "Call chi_answer with one of allowed_options, or leave it to a person and call chi_wait with this token.",
  };
}
