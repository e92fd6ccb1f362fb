import * as z from "zod";
import { openEnum } from "./common.ts";
import { PROBLEMS } from "./refusal.ts";

const RESTART_HOLDS = [
  "not_running",
  "unsupported",
  "starting",
  "turn_running",
  "input_queued",
  "continue_offered",
  "question_pending",
  "command_running",
  "relays_open",
  "background_tasks",
  "failed",
] as const;
export type RestartHold = (typeof RESTART_HOLDS)[number];

const OBSTACLES = ["frozen_worker", "storage_full", "missing_node"] as const;
export type Obstacle = (typeof OBSTACLES)[number];

export const Problem = z
  .object({
    status: z.number().int(),
    title: z.string(),
    code: openEnum("Stable, for programs.", Object.keys(PROBLEMS)),
    detail: z.string().describe("The cause, and what to do."),
    reason: openEnum("With `busy` and `restart_refused`.", [
      ...RESTART_HOLDS,
      "approval_pending",
    ]).optional(),
    ids: z.array(z.string()).optional().describe("With `ambiguous_id`: sessions that match."),
    session_id: z.string().optional().describe("With a `reason`: the session that it is about."),
    turn_id: z.string().optional().describe("With `busy`: the turn that is in the way."),
    options: z
      .array(z.string())
      .optional()
      .describe("With a refused answer: the options that would be taken."),
    obstacles: z
      .array(openEnum("What keeps the server from being ready.", OBSTACLES))
      .optional()
      .describe("From the readiness check."),
    request_id: z.string().optional().describe("Finds the request in the server's log."),
  })
  .meta({ id: "Problem" });
export type Problem = z.infer<typeof Problem>;
