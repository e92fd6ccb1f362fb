import { ModelError } from "../../models/errors.ts";
import type { ModelTarget } from "../../models/types.ts";

/** With less capacity than this, no compaction leaves the model anything to work with. */
export const MIN_CAPACITY_TOKENS = 300;
/** Without this floor, a `budget_tokens` below the prompt's size would compact at every step. */
const MIN_TARGET_TOKENS = 2000;
const MAX_RESERVE_TOKENS = 24_000;

/** The tokens that messages may take: the window less the system prompt and the tools. */
export interface Capacity {
  /** The most that the host accepts. */
  limit: number;
  /** What to aim for, which `budget_tokens` may make smaller than the limit. */
  target: number;
}

/** Returns what a window leaves for messages. All sizes are in tokens. */
export function getCapacity(window: number, promptTokens: number, budget = window): Capacity {
  const limit = window - promptTokens;
  const budgeted = Math.max(budget - promptTokens, MIN_TARGET_TOKENS);
  return { limit, target: Math.min(limit, budgeted) };
}

/** Returns how much of a capacity messages may fill. The rest is for the reply, or a summary. */
export function subtractReserve(tokens: number): number {
  return tokens - Math.min(tokens / 4, MAX_RESERVE_TOKENS);
}

/** Creates the failure of a conversation that cannot be made to fit. */
export function createOverflowError(
  target: ModelTarget,
  window: number,
  promptTokens: number,
): ModelError {
  return new ModelError(
    "overflow",
    `The conversation does not fit the window of ${target.id} (${window} tokens), of which the ` +
      `system prompt and tools take about ${promptTokens}. Give the model a larger window, pick ` +
      "another with /model, or start a session with fewer tools (--toolkit lean) or a shorter " +
      "AGENTS.md.",
    { host: target.host },
  );
}
