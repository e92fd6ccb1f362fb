import * as z from "zod";
import { Count } from "./common.ts";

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
