import type { Feature, LiveSession, NewQuestion } from "../../engine/feature.ts";
import { announceEnd } from "../../engine/turn-loop.ts";
import { NOBODY_ANSWERS } from "../../session/denials.ts";

/** Stops a turn after `turn.max_iterations` steps, and offers to continue it. */
export function stepLimit(session: LiveSession): Feature {
  return {
    async afterCalls(run) {
      const { steps } = run.turn;
      if (steps < session.config.latest().turn.max_iterations) return undefined;

      await announceEnd(run);

      // Any answer but Continue ends the turn in the batch that records it, and this then throws.
      const askedBy = `continue:${session.state.totals.steps}`;
      const answer = await session.ask(run.id, askedBy, createOffer(steps), run.signal);
      if (answer !== NOBODY_ANSWERS) return undefined;

      const detail = "The turn reached its step limit, and nobody was there to continue it.";
      return run.end({ status: "limit", detail });
    },
  };
}

function createOffer(steps: number): NewQuestion {
  return {
    kind: "continue",
    text: `The turn has taken ${steps} steps, which is its limit. Go on?`,
    options: ["Continue", "Stop"],
    effects: ["spend", "deny"],
    multi_select: false,
    allow_freeform: false,
  };
}
