// All that a confined token may ask for. Whatever is not listed here is refused, so a new route,
// field or slash command is closed to such a token until someone has judged it and added it.

/** How an operation is open to a confined token. */
export interface ConfinedAccess {
  /** The fields that its JSON body may have. */
  fields?: readonly string[];
  /** It hands out the history of the session's repository, which must be the token's too. */
  readsRepository?: true;
}

const TURN_FIELDS = [
  "prompt",
  "commands",
  "output_schema",
  "budget",
  "until",
  "until_rounds",
  "files",
];
// A schedule's `session` is then judged as a creation is.
const SCHEDULE_FIELDS = [
  ...["name", "cron", "at", "timezone", "enabled", "prompt", "if", "session", "session_id"],
  ...["budget", "until", "until_rounds"],
];
const SETTING_FIELDS = ["title", "model", "thinking", "parent_answers", "llm_context", "metadata"];

/**
 * By `operationId`. The `{id}` in a path can only name one of the token's own sessions. An
 * operation that reaches sessions in another way must filter them with `isVisible` to be listed.
 */
const OPERATIONS: Readonly<Record<string, ConfinedAccess>> = {
  getInfo: {},
  listModels: {},
  listBuiltInCommands: {},
  signOut: {},

  // These show the token's own sessions alone.
  listSessions: {},
  streamSessionChanges: {},
  getMetrics: {},
  getUsage: {},

  createSession: {
    fields: [
      ...TURN_FIELDS,
      ...SETTING_FIELDS,
      ...["dir", "continues", "toolkit", "tools", "no_tools", "expects_images"],
      ...["sandbox", "sandbox_hosts", "worktree", "on_ask", "wait_out", "mcp_servers"],
      ...["llm_context_apply", "llm_context_budget_tokens"],
      ...["instructions", "client_tools"],
    ],
  },
  forkSession: { fields: ["turn_id"] },
  getSession: {},
  updateSession: { fields: [...SETTING_FIELDS, "archived"] },
  stopSession: {},
  getSessionStats: {},
  listCommands: {},

  sendTurn: { fields: [...TURN_FIELDS, "images", "delivery", "unless_busy", "client_id"] },
  answerQuestion: { fields: ["options", "text", "is_error", "dismiss"] },
  addNote: { fields: ["text", "source"] },
  cancelTurn: {},
  listTurns: {},
  getTurn: {},
  getBusy: {},
  prepareWait: { fields: ["turn_id"] },
  waitForOutcome: {},
  streamWait: {},

  listEvents: {},
  streamEvents: {},
  listMessages: {},
  uploadImage: {},
  getImage: {},
  getOutput: {},
  exportSession: {},
  getTranscript: {},

  listTasks: {},
  getTask: {},
  getTaskOutput: {},
  stopTask: {},
  listReminders: {},
  cancelReminder: {},

  listFolders: {},
  // These reach the token's own schedules alone.
  createSchedule: { fields: SCHEDULE_FIELDS },
  updateSchedule: { fields: SCHEDULE_FIELDS },
  listSchedules: {},
  getSchedule: {},
  deleteSchedule: {},
  runSchedule: {},
  listScheduleRuns: {},
  getScheduleRun: {},

  getBranch: {},
  listFolderFiles: {},
  listFiles: {},
  downloadFile: {},
  uploadFile: {},
  uploadAttachment: {},
  getTurnDiff: {},
  getSessionDiff: {},
  getPatch: {},
  getBundle: { readsRepository: true },
  getMergeBundle: { readsRepository: true },
};

/** The slash commands that concern their own session alone. */
const COMMANDS: ReadonlySet<string> = new Set([
  ...["help", "model", "thinking", "title", "stats", "parent-answers", "archive", "toolkit", "mcp"],
  ...["continue", "queue", "unqueue", "cut", "compact", "llm-context", "working-set"],
  ...["tasks", "reminders", "recap", "diff", "rollback", "redo", "skills"],
]);

/** Returns how an operation is open to a confined token, or undefined if it is closed. */
export function getConfinedAccess(operationId: string): ConfinedAccess | undefined {
  return Object.hasOwn(OPERATIONS, operationId) ? OPERATIONS[operationId] : undefined;
}

export function isCommandOpenToConfined(name: string): boolean {
  return COMMANDS.has(name);
}
