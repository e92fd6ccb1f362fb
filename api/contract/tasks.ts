import * as z from "zod";
import { AT, openEnum, Time } from "./common.ts";

/** A command that runs in the background, and may outlast its turn. */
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

/** Each task event's own fields. */
export const TASK_EVENTS = {
  "task.started": { task: Task },
  "task.ended": { task: Task },
  "task.reported": { task_id: z.string() },
};
