import * as z from "zod";
import { AT, Count, openEnum, SESSION_ID, Time, TURN_ID } from "./common.ts";
import { ScheduleName } from "./schedule-mark.ts";
import { CreateSessionRequest, SessionSetup } from "./sessions.ts";
import { Outcome, promptFields } from "./turns.ts";
import { CheckCommand, turnLimitFields } from "./unattended.ts";

export const ScheduleSessionRequest = CreateSessionRequest.omit({
  prompt: true,
  commands: true,
  files: true,
  continues: true,
})
  .extend({
    dir: z.string().max(4096).describe("An absolute path on the server's machine, or `~/…`."),
  })
  .meta({ id: "ScheduleSessionRequest", description: "The session that each run starts." });
export type ScheduleSessionRequest = z.infer<typeof ScheduleSessionRequest>;

const ScheduleSession = z
  .object({ ...ScheduleSessionRequest.shape, mcp_servers: SessionSetup.shape.mcp_servers })
  .meta({
    id: "ScheduleSession",
    description: "The session that each run starts. Of its MCP servers, only the types are shown.",
  });

const timezone = z.string().min(1).max(100).describe("An IANA name, such as `Europe/Berlin`.");

const cron = z
  .string()
  .max(200)
  .describe("Minute, hour, day, month and weekday. With six fields, the first is the second.");

const settingFields = {
  name: ScheduleName,
  cron: cron.optional(),
  at: z
    .string()
    .max(100)
    .optional()
    .describe("In place of `cron`, run once: at a time in ISO 8601, or at the next `HH:MM`."),
  timezone: timezone
    .optional()
    .describe("For `cron`, and for an `at` with no offset. UTC if none."),
  prompt: promptFields.prompt,
  if: CheckCommand.optional().describe(
    "A shell command. The job runs only if it exits 0, and the model is given its output.",
  ),
  session: ScheduleSessionRequest.optional(),
  session_id: z
    .string()
    .max(100)
    .optional()
    .describe("In place of `session`: each run queues a turn in this one."),
  ...turnLimitFields,
  enabled: z.boolean().optional(),
};

const scheduleBasics = {
  name: "nightly",
  cron: "0 3 * * *",
  timezone: "Europe/Berlin",
  prompt: "Update the dependencies, and commit.",
  session: { dir: "/srv/app" },
};

export const CreateScheduleRequest = z
  .strictObject(settingFields)
  .meta({ id: "CreateScheduleRequest", example: scheduleBasics });
export type CreateScheduleRequest = z.infer<typeof CreateScheduleRequest>;

const removableCommand = z
  .string()
  .max(10_000)
  .refine((command) => !command.includes("\0"), "must not hold a NUL character")
  .describe("Empty removes it.");

export const UpdateScheduleRequest = z
  .strictObject({ ...settingFields, if: removableCommand, until: removableCommand })
  .partial()
  .meta({
    id: "UpdateScheduleRequest",
    description: "Each field replaces the schedule's whole, and `cron` replaces an `at` too.",
    example: { enabled: false },
  });
export type UpdateScheduleRequest = z.infer<typeof UpdateScheduleRequest>;

const RUN_STATUSES = [
  "starting",
  "checking",
  "running",
  "waiting",
  "succeeded",
  "failed",
  "canceled",
  "skipped",
];

const runExample = {
  number: 1,
  trigger: "due",
  due_at: AT,
  due_count: 1,
  status: "running",
  session_id: SESSION_ID,
  turn_id: TURN_ID,
  created_at: AT,
};

export const ScheduleRun = z
  .object({
    number: Count.describe("Counts the schedule's runs from 1."),
    trigger: openEnum("What started it.", ["due", "catch_up", "manual"]),
    due_at: Time.optional().describe("The due time that it stands for, or the first of several."),
    merged_until: Time.optional().describe("It stands for every due time from `due_at` to this."),
    due_count: Count.optional().describe("How many due times those are. Absent past 1,000."),
    status: openEnum("`checking` runs the `if`, and `waiting` has a question open.", RUN_STATUSES),
    reason: openEnum("Why it was skipped.", ["overlap", "condition", "disabled"]).optional(),
    detail: z
      .string()
      .optional()
      .describe("Why it did not succeed, or that its worktree's set-up failed, in words."),
    condition: z
      .object({
        command: z.string(),
        passed: z.boolean().optional(),
        output: z.string().optional(),
      })
      .meta({ id: "ScheduleCondition", description: "The `if`, and its result once it has run." })
      .optional(),
    session_id: z.string().optional().describe("While it is checking, the session of the `if`."),
    turn_id: z.string().optional(),
    outcome: Outcome.optional().describe("With long texts cut, and no `output`. The turn has all."),
    created_at: Time,
    ended_at: Time.optional(),
  })
  .meta({ id: "ScheduleRun", example: runExample });
export type ScheduleRun = z.infer<typeof ScheduleRun>;

export const ScheduleDisabled = z
  .object({
    reason: openEnum("Why.", ["requested", "failures", "token_revoked"]),
    detail: z.string(),
    at: Time,
  })
  .meta({ id: "ScheduleDisabled" });
export type ScheduleDisabled = z.infer<typeof ScheduleDisabled>;

const scheduleExample = {
  id: "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
  ...scheduleBasics,
  enabled: true,
  next_times: ["2026-01-16T02:00:00.000Z", "2026-01-17T02:00:00.000Z", "2026-01-18T02:00:00.000Z"],
  failures: 0,
  token: "main",
  created_at: AT,
  updated_at: AT,
};

export const Schedule = z
  .object({
    id: z.string(),
    name: ScheduleName,
    cron: cron.optional(),
    at: Time.optional(),
    timezone,
    prompt: z.string(),
    if: z.string().optional(),
    session: ScheduleSession.optional(),
    session_id: z.string().optional(),
    ...turnLimitFields,
    enabled: z.boolean(),
    disabled: ScheduleDisabled.optional(),
    next_times: z
      .array(Time)
      .describe("The next three due times. One that is past waits for a server to start."),
    failures: Count.describe("How many runs in a row have failed."),
    last_run: ScheduleRun.optional().describe("The last one that was started, or is about to be."),
    token: z.string().describe("The name of the token whose rights it has."),
    warnings: z
      .array(z.string())
      .optional()
      .describe("In the answer to a creation or a change, such as that no server is running."),
    created_at: Time,
    updated_at: Time,
  })
  .meta({ id: "Schedule", example: scheduleExample });
export type Schedule = z.infer<typeof Schedule>;
