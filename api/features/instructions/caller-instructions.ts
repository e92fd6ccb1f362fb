import type { Feature, LiveSession } from "../../engine/feature.ts";

/** Adds the `instructions` that the session was created with to its system prompt. */
export function callerInstructions(session: LiveSession): Feature {
  return { promptSection: () => session.state.setup.instructions };
}
