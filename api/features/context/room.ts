import { ModelError } from "../../models/errors.ts";

/** With fewer tokens than this beside the system prompt, no compaction leaves the model anything to work with. */
export const LEAST_ROOM = 300;
/** A budget below the system prompt's size would otherwise compact at every step. */
const LEAST_BUDGETED_ROOM = 2000;
const MOST_RESERVE = 24_000;

/** Tokens for messages: the window less the system prompt and the tools. */
export interface Room {
  /** What the host takes. */
  hard: number;
  /** What to aim for, which `budget_tokens` may make smaller. */
  soft: number;
}

export function roomIn(window: number, fixed: number, budget = window): Room {
  const hard = window - fixed;
  return { hard, soft: Math.min(hard, Math.max(budget - fixed, LEAST_BUDGETED_ROOM)) };
}

/** How much of a room messages may fill. The rest is for the reply, or for a summary. */
export function usable(room: number): number {
  return room - Math.min(room / 4, MOST_RESERVE);
}

/** The failure of a conversation that cannot be made to fit. */
export function noRoom(model: string, window: number, fixed: number): ModelError {
  return new ModelError(
    "overflow",
    `The conversation does not fit the window of ${model} (${window} tokens), of which the system prompt and tools take about ${fixed}. Give the model a larger window, pick another with /model, or start a session with fewer tools (--toolkit lean) or a shorter AGENTS.md.`,
  );
}
