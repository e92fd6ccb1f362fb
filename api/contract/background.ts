import * as z from "zod";
import { Count, openEnum, Time } from "./common.ts";
import { AT, TURN_ID } from "./examples.ts";

export const Task = z
  .object({
    id: z.string(),
    command: z.string(),
    cwd: z.string(),
    status: openEnum("`lost` means that its worker died.", [
      "running",
      "exited",
      "stopped",
      "lost",
    ]),
    exit_code: z.number().int().optional(),
    signal: z.string().optional().describe("The signal that ended it, when it has no exit code."),
    output_path: z.string().describe("On the server's machine."),
    started_at: Time,
    ended_at: Time.optional(),
    reported: z
      .boolean()
      .optional()
      .describe("Its ending has been passed on to the model, or needs not be."),
  })
  .meta({
    id: "Task",
    example: {
      id: "k_1",
      command: "make",
      cwd: "/srv/app",
      status: "running",
      output_path: "/…/k_1",
      started_at: AT,
    },
  });
export type Task = z.infer<typeof Task>;

export const Reminder = z
  .object({ name: z.string(), description: z.string(), interval_minutes: Count, due_at: Time })
  .meta({
    id: "Reminder",
    example: { name: "ci", description: "Check the build", interval_minutes: 10, due_at: AT },
  });
export type Reminder = z.infer<typeof Reminder>;

export const Delegation = z
  .object({
    session_id: z.string().describe("The child session."),
    turn_id: z.string().describe("The child's turn that does the job."),
    call_id: z.string().describe("The parent's tool call that asked for it."),
    collected_by: z
      .string()
      .optional()
      .describe("The parent's tool call whose result carries the reply."),
  })
  .meta({
    id: "Delegation",
    example: { session_id: "7d1e…", turn_id: TURN_ID, call_id: "a1b2c3d4e" },
  });
export type Delegation = z.infer<typeof Delegation>;

/** The events of work that goes on between turns: each type's own fields. */
export const BACKGROUND_EVENTS = {
  "task.started": { task: Task },
  "task.ended": { task: Task },
  "task.reported": { task_id: z.string() },
  "reminder.set": { reminder: Reminder },
  "reminder.canceled": { name: z.string() },
  "delegate.started": { delegation: Delegation },
  "delegate.asked": { turn_id: z.string(), delegation: Delegation },
  "delegate.reported": { delegation: Delegation },
};
