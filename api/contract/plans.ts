import * as z from "zod";
import { openEnum } from "./common.ts";

export const PLAN_STATUSES = ["pending", "in_progress", "completed"] as const;

export const PlanStep = z
  .object({ step: z.string(), status: openEnum("How far the step is.", PLAN_STATUSES) })
  .meta({
    id: "PlanStep",
    description: "One step of the plan that the model keeps.",
    example: { step: "Write a failing test", status: "in_progress" },
  });
export type PlanStep = z.infer<typeof PlanStep>;

/** Each plan event's own fields. */
export const PLAN_EVENTS = {
  "plan.updated": { plan: z.array(PlanStep).describe("The whole plan. Empty clears it.") },
};
