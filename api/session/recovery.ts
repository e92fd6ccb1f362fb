// What becomes of a session's unfinished work after its worker has died.
import type { EventDraft } from "../contract/events.ts";
import type { ActiveTurn, SessionState } from "./state.ts";
import { endTurn } from "./turn-events.ts";

const RESUMABLE_FOR_MS = 10 * 60_000;
const MAX_RESUMES = 2;
const COMMAND_LOST = "Its worker died while the command ran. It was not run again.";

export interface Recovery {
  drafts: EventDraft[];
  /** The turn may be what killed its last two workers, so it must not share the next. */
  isSuspect: boolean;
}

/**
 * Returns what a worker writes first when it takes a session whose last heartbeat was `silentMs`
 * ago. A turn is resumed where that is safe, and a command is never run again.
 */
export function planRecovery(state: SessionState, silentMs: number): Recovery {
  const endAsLost = (id: string, detail: string): EventDraft[] =>
    endTurn(state, id, { status: "worker_gone", detail });
  const drafts = [...state.sideCommands].flatMap((id) => endAsLost(id, COMMAND_LOST));

  // A turn that waits for an answer, or is paused, has lost nothing.
  const { turn } = state;
  if (!turn || state.question?.question.turn_id === turn.id) return { drafts, isSuspect: false };
  if (turn.outage?.pausedUntil) return { drafts, isSuspect: false };

  const reason = findReasonNotToResume(turn, silentMs);
  if (reason) return { drafts: [...drafts, ...endAsLost(turn.id, reason)], isSuspect: false };

  drafts.push({ type: "turn.resumed", turn_id: turn.id });
  return { drafts, isSuspect: turn.resumes === MAX_RESUMES - 1 };
}

function findReasonNotToResume(turn: ActiveTurn, silentMs: number): string | undefined {
  if (turn.isCommand) return COMMAND_LOST;

  // Between two pauses nothing has happened that time could make stale.
  if (silentMs >= RESUMABLE_FOR_MS && !turn.outage) {
    return "Its worker died more than ten minutes ago. Send a message to go on.";
  }
  if (turn.resumes >= MAX_RESUMES) {
    return "Its worker died three times in one step. Send a message to go on.";
  }
  return undefined;
}
