import type { Schemas } from "chi-sdk";

const MARKS = new Map([
  ["completed", "[x]"],
  ["in_progress", "[>]"],
]);

/** Returns the model's plan as a checklist, with one line for each step. */
export function formatPlan(plan: ReadonlyArray<Schemas["PlanStep"]>): string {
  return plan
    .map(({ step, status }) => `${MARKS.get(status) ?? "[ ]"} ${step.replace(/\s+/g, " ")}`)
    .join("\n");
}
