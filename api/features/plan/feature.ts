// The model's own list of steps. It is logged, so clients can show it and a compaction keeps it.
import * as z from "zod";
import { PLAN_STATUSES, type PlanStep } from "../../contract/plans.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { getPlan } from "../../session/plan.ts";
import type { Tool } from "../../tools/tool.ts";
import { boundTool } from "../shared/bound-tool.ts";

const MAX_STEPS = 50;
const MAX_STEP_CHARACTERS = 500;

export function planFeature(session: LiveSession): Feature {
  let tools: Tool[] | undefined;

  return {
    tools: () => (tools ??= [updatePlanTool(session)]),

    preservedSections() {
      const plan = getPlan(session.state);
      if (!plan) return [];
      return [{ title: "Your plan, which update_plan changes", text: formatPlan(plan) }];
    },
  };
}

const Step = z.object({
  step: z.string().trim().min(1).max(MAX_STEP_CHARACTERS),
  status: z.enum(PLAN_STATUSES),
});

const updatePlanTool = boundTool({
  name: "update_plan",
  description:
    "Set your whole plan for a job of many steps. The user sees it, and it outlasts compaction.",
  parameters: z.object({ plan: z.array(Step).max(MAX_STEPS) }),
  resumable: true,

  run(session: LiveSession, { plan }) {
    session.commit([{ type: "plan.updated", turn_id: session.state.turn?.id, plan }]);
    if (plan.length === 0) return "The plan is cleared.";

    const completed = plan.filter(({ status }) => status === "completed");
    return `The plan is saved: ${completed.length} of ${plan.length} steps are completed.`;
  },
});

function formatPlan(plan: PlanStep[]): string {
  return plan.map(({ step, status }, index) => `${index + 1}. [${status}] ${step}`).join("\n");
}
