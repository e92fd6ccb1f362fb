import type { AnyHandler } from "../handler.ts";
import * as background from "./background.ts";
import * as changes from "./changes.ts";
import * as createSession from "./create-session.ts";
import * as events from "./events.ts";
import * as guardrails from "./guardrails.ts";
import * as lifecycle from "./lifecycle.ts";
import * as memories from "./memories.ts";
import * as messages from "./messages.ts";
import * as metrics from "./metrics.ts";
import * as server from "./server.ts";
import * as sessions from "./sessions.ts";
import * as signIn from "./sign-in.ts";
import * as transfer from "./transfer.ts";
import * as turns from "./turns.ts";

/** Every handler. A file in this folder exports handlers and nothing else. */
export const HANDLERS: readonly AnyHandler[] = [
  server,
  createSession,
  sessions,
  lifecycle,
  turns,
  messages,
  events,
  guardrails,
  background,
  memories,
  changes,
  transfer,
  metrics,
  signIn,
].flatMap((handlers) => Object.values<AnyHandler>(handlers));
