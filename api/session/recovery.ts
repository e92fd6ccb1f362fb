import type { Draft } from "../contract/events.ts";
import type { SessionState } from "./state.ts";
import { endTurn } from "./turn-edges.ts";

const RESUMABLE_FOR_MS = 10 * 60_000;

export interface Recovery {
  drafts: Draft[];
  /** The turn may be what killed its last two workers, so it must not share the next. */
  alone: boolean;
}

/** What a worker writes first when it takes a session whose last heartbeat was `silentMs` ago. */
export function recovery(state: SessionState, silentMs: number): Recovery {
  const gone = (id: string, detail: string): Draft[] =>
    endTurn(state, id, { status: "worker_gone", detail });
  const command = "Its worker died while the command ran. It was not run again.";
  const drafts = [...state.asides].flatMap((id) => gone(id, command));
  const { turn } = state;
  if (!turn || state.question?.question.turn_id === turn.id) return { drafts, alone: false };

  const causes: Array<[boolean, string]> = [
    [turn.isCommand, command],
    [
      silentMs >= RESUMABLE_FOR_MS,
      "Its worker died more than ten minutes ago. Send a message to go on.",
    ],
    [turn.resumes >= 2, "Its worker died three times in one step. Send a message to go on."],
  ];
  const cause = causes.find(([applies]) => applies)?.[1];
  if (cause) return { drafts: [...drafts, ...gone(turn.id, cause)], alone: false };
  return {
    drafts: [...drafts, { type: "turn.resumed", turn_id: turn.id }],
    alone: turn.resumes === 1,
  };
}
