// What a session's worker needs of schedules. The rest of their schemas would slow its start.
import * as z from "zod";
import { Count } from "./common.ts";

export const ScheduleName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "takes up to 64 letters, digits and . _ -")
  .describe("A route takes it in place of the id, in upper or lower case.");

export const ScheduleMark = z
  .object({
    id: z.string(),
    name: z.string(),
    run: Count.describe("The run's number."),
    condition: z
      .boolean()
      .optional()
      .describe("It only runs the schedule's `if`, in a session that is deleted afterwards."),
  })
  .meta({ id: "ScheduleMark", description: "The run of a schedule that started this." });
export type ScheduleMark = z.infer<typeof ScheduleMark>;
