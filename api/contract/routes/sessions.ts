import * as z from "zod";
import { Count, SESSION_ID } from "../common.ts";
import { operation, pageOf, pageQuery, waitQuery } from "../operation.ts";
import { MOMENT_FORMS, Moment } from "../period.ts";
import { SEARCHED_PROMPT_CHARACTERS } from "../search.ts";
import {
  CreatedSession,
  CreateSessionRequest,
  Session,
  SessionList,
  SessionStats,
  SessionStatus,
  SlashCommand,
  UpdateSessionRequest,
} from "../sessions.ts";

const tag = "sessions";
const SlashCommandList = pageOf("SlashCommandList", SlashCommand);

export const createSession = operation({
  id: "createSession",
  method: "post",
  path: "/v1/sessions",
  tag,
  summary: "Create a session",
  description:
    "With a `prompt` and `wait`, one request creates the session, runs a turn and returns the answer.",
  scope: "send",
  query: waitQuery,
  body: CreateSessionRequest,
  idempotent: true,
  status: 201,
  response: CreatedSession,
  problems: [
    "not_found",
    "busy",
    "conflict",
    "bad_dir",
    "sandbox_unavailable",
    "no_model",
    "no_vision",
    "bad_attachment",
  ],
});

export const listSessions = operation({
  id: "listSessions",
  method: "get",
  path: "/v1/sessions",
  tag,
  summary: "List sessions, last updated first",
  scope: "read",
  query: z.strictObject({
    live: z
      .boolean()
      .optional()
      .describe("True: only those that a worker holds. False: only those that sleep."),
    dir: z
      .string()
      .regex(/^(\/|$)/, "must be an absolute path")
      .optional()
      .describe("Only those in this absolute path or below it, or in worktrees of it."),
    archived: z.boolean().default(false).describe("List the archived ones instead."),
    status: SessionStatus.optional(),
    parent_id: z.string().optional().describe("Only this session's delegates."),
    q: z
      .string()
      .optional()
      .describe(
        "Words that must all be in the id, title, folder, recap or first message, of which " +
          `${SEARCHED_PROMPT_CHARACTERS} characters are searched.`,
      ),
    text: z
      .string()
      .max(500)
      .optional()
      .describe(
        "Words that must all be in what a person or the model said, in any case and also as " +
          "parts of longer words. Each session then has a `match`.",
      ),
    since: Moment.optional().describe(`Only those updated since ${MOMENT_FORMS}.`),
    ...pageQuery,
  }),
  status: 200,
  response: SessionList,
});

export const getSession = operation({
  id: "getSession",
  method: "get",
  path: "/v1/sessions/{id}",
  tag,
  summary: "Get a session",
  scope: "read",
  status: 200,
  response: Session,
});

export const updateSession = operation({
  id: "updateSession",
  method: "patch",
  path: "/v1/sessions/{id}",
  tag,
  summary: "Change a session's title, model or other settings",
  description:
    "A running turn uses the new settings from its next step. A parent can only tighten `parent_answers`.",
  scope: "send",
  body: UpdateSessionRequest,
  status: 200,
  response: Session,
  problems: ["no_model", "parent_answers_refused"],
});

export const deleteSession = operation({
  id: "deleteSession",
  method: "delete",
  path: "/v1/sessions/{id}",
  tag,
  summary: "Delete a session for good",
  description: "Its worktree goes with it, unless another session works there.",
  scope: "admin",
  query: z.strictObject({
    discard_work: z
      .boolean()
      .optional()
      .describe("Delete it even if its worktree holds work that is nowhere else."),
  }),
  status: 204,
  problems: ["busy", "unsaved_work"],
});

export const stopSession = operation({
  id: "stopSession",
  method: "post",
  path: "/v1/sessions/{id}/stop",
  tag,
  summary: "Stop a session",
  description:
    "Running and queued turns end as `stopped`, as do its tasks and reminders. A later send wakes it.",
  scope: "send",
  status: 200,
  response: Session,
});

export const restartSession = operation({
  id: "restartSession",
  method: "post",
  path: "/v1/sessions/{id}/restart",
  tag,
  summary: "Move a session to a fresh worker on the installed version",
  description:
    "Refused while anything would be lost. If the new version does not boot, the old worker stays.",
  scope: "admin",
  body: z
    .strictObject({
      when_idle: z
        .boolean()
        .optional()
        .describe("If it cannot be now, do it at the next safe moment."),
    })
    .meta({ id: "RestartRequest", example: { when_idle: true } }),
  status: 200,
  response: z
    .object({
      session_id: z.string(),
      from_version: z.string(),
      version: z.string().describe("When deferred, the version that is installed now."),
      deferred: z.boolean(),
    })
    .meta({
      id: "Restarted",
      example: { session_id: SESSION_ID, from_version: "0.1.0", version: "0.2.0", deferred: false },
    }),
  problems: ["restart_refused"],
});

export const forkSession = operation({
  id: "forkSession",
  method: "post",
  path: "/v1/sessions/{id}/fork",
  tag,
  summary: "Copy a session's finished turns into a new session",
  scope: "send",
  body: z
    .strictObject({
      turn_id: z
        .string()
        .optional()
        .describe("The last turn to copy; by default the last that ended."),
    })
    .meta({ id: "ForkRequest", example: {} }),
  status: 201,
  response: Session,
  problems: ["busy", "bad_dir", "sandbox_unavailable"],
});

export const getSessionStats = operation({
  id: "getSessionStats",
  method: "get",
  path: "/v1/sessions/{id}/stats",
  tag,
  summary: "Get a session's tokens, speed and cost",
  scope: "read",
  status: 200,
  response: SessionStats,
});

export const listCommands = operation({
  id: "listCommands",
  method: "get",
  path: "/v1/sessions/{id}/commands",
  tag,
  summary: "List the slash commands that a session takes",
  scope: "read",
  query: z.strictObject(pageQuery),
  status: 200,
  response: SlashCommandList,
});

export const listBuiltInCommands = operation({
  id: "listBuiltInCommands",
  method: "get",
  path: "/v1/commands",
  tag,
  summary: "List the slash commands that every session takes",
  scope: "read",
  query: z.strictObject({
    ...pageQuery,
    dir: z
      .string()
      .max(4096)
      .optional()
      .describe("Add the skills and command files that a session in this folder would have."),
  }),
  status: 200,
  response: SlashCommandList,
  problems: ["bad_dir"],
});

export const pruneSessions = operation({
  id: "pruneSessions",
  method: "post",
  path: "/v1/prune",
  tag,
  summary: "Delete old sessions",
  description:
    "Sessions that are live, archived, have work waiting or have unsaved work in a worktree are always kept.",
  scope: "admin",
  body: z
    .strictObject({
      older_than_days: z
        .number()
        .min(0)
        .meta({ format: "double" })
        .describe("By default `session.retention_days`."),
      keep: Count.min(0)
        .max(Number.MAX_SAFE_INTEGER)
        .describe("Delete all but this many, however new. By default `session.max_count`."),
      dry_run: z.boolean(),
    })
    .partial()
    .meta({ id: "PruneRequest", example: { older_than_days: 30, dry_run: true } }),
  status: 200,
  response: z
    .object({
      ids: z.array(z.string()),
      dry_run: z.boolean(),
      unsaved_work: z
        .array(z.string())
        .optional()
        .describe("Sessions that were kept for the work in their worktrees."),
    })
    .meta({ id: "Pruned", example: { ids: [SESSION_ID], dry_run: true } }),
});
