import * as z from "zod";
import { operation, orderQuery, pageOf, pageQuery, seconds } from "../operation.ts";
import {
  CreateScheduleRequest,
  Schedule,
  ScheduleRun,
  UpdateScheduleRequest,
} from "../schedules.ts";

const tag = "schedules";

/** The ways in which a schedule's name, or the session that it names, can be refused. */
const SETTING_PROBLEMS = [
  "conflict",
  "not_found",
  "ambiguous_id",
  "bad_dir",
  "no_model",
  "no_vision",
  "sandbox_unavailable",
] as const;

const waitQuery = z.strictObject({
  wait: seconds.default(0).describe("Seconds to wait for the run to end, or to ask a question."),
});

export const createSchedule = operation({
  id: "createSchedule",
  method: "post",
  path: "/v1/schedules",
  tag,
  summary: "Create a schedule",
  description:
    "Give `cron` or `at`, and `session` or `session_id`. It has the rights of the calling token, " +
    "and ends when that is revoked.",
  scope: "send",
  body: CreateScheduleRequest,
  idempotent: true,
  status: 201,
  response: Schedule,
  problems: SETTING_PROBLEMS,
});

export const listSchedules = operation({
  id: "listSchedules",
  method: "get",
  path: "/v1/schedules",
  tag,
  summary: "List schedules, oldest first",
  scope: "read",
  query: z.strictObject(pageQuery),
  status: 200,
  response: pageOf("SchedulePage", Schedule),
});

export const getSchedule = operation({
  id: "getSchedule",
  method: "get",
  path: "/v1/schedules/{id}",
  tag,
  summary: "Get a schedule",
  scope: "read",
  status: 200,
  response: Schedule,
});

export const updateSchedule = operation({
  id: "updateSchedule",
  method: "patch",
  path: "/v1/schedules/{id}",
  tag,
  summary: "Change, enable or disable a schedule",
  description: "To change what it runs, a token needs at least the scope of the one that made it.",
  scope: "send",
  body: UpdateScheduleRequest,
  status: 200,
  response: Schedule,
  problems: SETTING_PROBLEMS,
});

export const deleteSchedule = operation({
  id: "deleteSchedule",
  method: "delete",
  path: "/v1/schedules/{id}",
  tag,
  summary: "Delete a schedule and its list of runs",
  description: "The sessions that it started stay, and a job that is running goes on.",
  scope: "send",
  status: 204,
});

export const runSchedule = operation({
  id: "runSchedule",
  method: "post",
  path: "/v1/schedules/{id}/runs",
  tag,
  summary: "Run a schedule now",
  description: "Its `if` applies. It may be disabled, and its due times stay as they are.",
  scope: "send",
  query: waitQuery,
  idempotent: true,
  status: 201,
  response: ScheduleRun,
  problems: ["busy"],
});

export const listScheduleRuns = operation({
  id: "listScheduleRuns",
  method: "get",
  path: "/v1/schedules/{id}/runs",
  tag,
  summary: "List a schedule's runs",
  scope: "read",
  query: z.strictObject({ ...pageQuery, ...orderQuery }),
  status: 200,
  response: pageOf("ScheduleRunPage", ScheduleRun),
});

export const getScheduleRun = operation({
  id: "getScheduleRun",
  method: "get",
  path: "/v1/schedules/{id}/runs/{number}",
  tag,
  summary: "Get a run, or wait for it",
  scope: "read",
  query: waitQuery,
  status: 200,
  response: ScheduleRun,
});
