// Release 0.1.0 ignores a field that it does not know, but refuses a log whose format is above 1.
// So a session is written in format 2 only when ignoring one of its fields would be wrong.
import type { SessionSetup } from "../contract/sessions.ts";

/** Each recognises a setup that release 0.1.0 must not run. */
const NEEDS_FORMAT_2: ReadonlyArray<(setup: SessionSetup) => boolean> = [
  // Deleting the session would leave its worktree behind, and a fork would share it.
  (setup) => setup.worktree !== undefined,
  // Its commands would run unconfined.
  (setup) => setup.sandbox !== undefined,
  // Its turns would wait for a person, spend without limit, or end unchecked.
  (setup) => setup.on_ask === "deny" || setup.budget !== undefined || setup.until !== undefined,
  // Its turns would fail where they should pause.
  (setup) => setup.wait_out !== undefined,
  // It would lack its own servers, or use the config's in place of those with the same names.
  (setup) => setup.mcp_servers !== undefined,
  // A schedule's condition would be sent to the model as a message.
  (setup) => setup.schedule?.condition === true,
  // Its model would be offered tools that nothing runs.
  (setup) => setup.client_tools !== undefined,
];

/** Returns the oldest log format whose readers all run a session with this setup correctly. */
export function getLogFormat(setup: SessionSetup): number {
  return NEEDS_FORMAT_2.some((applies) => applies(setup)) ? 2 : 1;
}
