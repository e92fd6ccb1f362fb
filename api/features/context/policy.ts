import type { Config } from "../../config/schema.ts";
import { CONTEXT_STRATEGIES, type ContextStrategy } from "../../contract/common.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { ModelTarget } from "../../models/types.ts";

/** How a session's context is managed now: its own setting, over its model's, over the config's. */
export interface Policy {
  target: ModelTarget;
  window: number;
  strategy: ContextStrategy;
  apply: Config["llm_context"]["apply"];
  budget?: number;
  protectSteps: number;
  maxImages: number;
}

export async function policyOf(session: LiveSession): Promise<Policy> {
  const { target, facts } = await session.model();
  const { llm_context: configured, context, image } = session.config.latest();
  const { settings } = target;
  const own = CONTEXT_STRATEGIES.find((known) => known === session.state.setup.llm_context);
  return {
    target,
    window: facts.window ?? context.window_tokens,
    strategy: own ?? settings.llm_context_strategy ?? configured.strategy,
    apply: settings.llm_context_apply ?? configured.apply,
    budget: settings.llm_context_budget_tokens ?? configured.budget_tokens,
    protectSteps: configured.protect_steps,
    maxImages: Math.min(image.max_per_request, facts.maxImages ?? Infinity),
  };
}
