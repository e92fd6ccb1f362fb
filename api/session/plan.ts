// The plan that the model keeps, as a session's log tells it.
import type { PlanStep } from "../contract/plans.ts";
import type { SessionState } from "./state.ts";

/** Returns the latest plan that was not made in a turn that is now rolled back. */
export function getPlan({ plans, turnsById }: SessionState): PlanStep[] | undefined {
  const latest = plans.findLast(({ turnId }) => !turnsById.get(turnId ?? "")?.undoneMessages);
  return latest?.steps.length ? latest.steps : undefined;
}

/** Records a new plan, in place. Only each turn's last one is kept, for a rollback to return to. */
export function recordPlan({ plans }: SessionState, steps: PlanStep[], turnId?: string): void {
  if (plans.length > 0 && plans.at(-1)?.turnId === turnId) plans.pop();
  plans.push({ turnId, steps });
}
