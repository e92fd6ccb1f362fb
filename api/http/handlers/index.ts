import type { AnyHandler } from "../handler.ts";
import * as background from "./background.ts";
import * as events from "./events.ts";
import * as files from "./files.ts";
import * as mcp from "./mcp.ts";
import * as memories from "./memories.ts";
import * as messages from "./messages.ts";
import * as readiness from "./readiness.ts";
import * as schedules from "./schedules.ts";
import * as server from "./server.ts";
import * as sessions from "./sessions.ts";
import * as transfer from "./transfer.ts";
import * as trust from "./trust.ts";
import * as turns from "./turns.ts";
import * as usage from "./usage.ts";
import * as webhooks from "./webhooks.ts";
import * as work from "./work.ts";

const MODULES = [
  server,
  readiness,
  sessions,
  turns,
  messages,
  events,
  background,
  schedules,
  memories,
  mcp,
  files,
  work,
  transfer,
  trust,
  usage,
  webhooks,
];

/** Every handler. The other files of this folder export handlers and nothing else. */
export const HANDLERS: readonly AnyHandler[] = MODULES.flatMap((handlers) =>
  Object.values<AnyHandler>(handlers),
);
