import type { Config } from "../config/schema.ts";
import type { CreateSessionRequest, SessionSetup } from "../contract/sessions.ts";

/** All that a rule of `confinement.ts` may take its value from. */
export interface ConfinementSources {
  origin: "new" | "chain" | "fork" | "delegate" | "import";
  /** The real path of the folder that the session will work in. */
  dir: string;
  /** The config's `session` section. */
  defaults: Config["session"];
  /** The caller's request. It is empty for a fork, a delegate and an import. */
  asked: CreateSessionRequest;
  /** The parent's setup, or the one in an imported file. A new session inherits nothing. */
  inherited?: SessionSetup;
}
