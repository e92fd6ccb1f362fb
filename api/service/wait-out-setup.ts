import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest, SessionSetup } from "../contract/sessions.ts";

/** What the rule takes its value from. See `ConfinementSources`. */
interface Sources {
  origin: string;
  defaults: { wait_out: number };
  asked: CreateSessionRequest;
  inherited?: SessionSetup;
}

/** Returns a new session's `wait_out`. 0 is left out, so that the first log format still serves. */
export function resolveWaitOut({
  origin,
  defaults,
  asked,
  inherited,
}: Sources): number | undefined {
  const ceiling = inherited?.wait_out;
  if (ceiling !== undefined && (asked.wait_out ?? 0) > ceiling) {
    throw new Refusal(
      "forbidden",
      `A chain cannot raise wait_out above the ${ceiling} s that it inherits. ` +
        "Leave it out, or start a session that continues none.",
    );
  }

  const hasParent = origin !== "new" && origin !== "import";
  const seconds = asked.wait_out ?? ceiling ?? (hasParent ? 0 : defaults.wait_out);
  return seconds || undefined;
}
