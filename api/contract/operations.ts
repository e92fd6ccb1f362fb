import type { Operation } from "./operation.ts";
import * as events from "./routes/events.ts";
import * as guardrails from "./routes/guardrails.ts";
import * as messages from "./routes/messages.ts";
import * as server from "./routes/server.ts";
import * as sessions from "./routes/sessions.ts";
import * as turns from "./routes/turns.ts";

/** Every operation. A file under routes/ exports operations and nothing else. */
export const OPERATIONS: readonly Operation[] = [server, sessions, turns, messages, events, guardrails].flatMap(
  (routes) => Object.values<Operation>(routes),
);
