import type { Operation } from "./operation.ts";
import * as changes from "./routes/changes.ts";
import * as events from "./routes/events.ts";
import * as files from "./routes/files.ts";
import * as guardrails from "./routes/guardrails.ts";
import * as mcp from "./routes/mcp.ts";
import * as memories from "./routes/memories.ts";
import * as messages from "./routes/messages.ts";
import * as metrics from "./routes/metrics.ts";
import * as reminders from "./routes/reminders.ts";
import * as schedules from "./routes/schedules.ts";
import * as server from "./routes/server.ts";
import * as sessions from "./routes/sessions.ts";
import * as signIn from "./routes/sign-in.ts";
import * as tasks from "./routes/tasks.ts";
import * as transfer from "./routes/transfer.ts";
import * as trust from "./routes/trust.ts";
import * as turns from "./routes/turns.ts";
import * as usage from "./routes/usage.ts";
import * as webhooks from "./routes/webhooks.ts";
import * as work from "./routes/work.ts";

function sortById(group: Record<string, Operation>): Operation[] {
  return Object.values(group).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/**
 * Every operation, in the order of openapi.yaml. A file under routes/ exports operations and
 * nothing else.
 */
export const OPERATIONS: readonly Operation[] = [
  server,
  sessions,
  turns,
  messages,
  events,
  webhooks,
  guardrails,
  trust,
  { ...tasks, ...reminders },
  schedules,
  memories,
  mcp,
  changes,
  files,
  work,
  transfer,
  usage,
  metrics,
  signIn,
].flatMap(sortById);
