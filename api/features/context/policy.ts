import type { Config } from "../../config/schema.ts";
import {
  CONTEXT_APPLY_MODES,
  CONTEXT_STRATEGIES,
  type ContextStrategy,
} from "../../contract/common.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { ModelTarget } from "../../models/types.ts";

/** How a session's context is managed at present. */
export interface ContextPolicy {
  target: ModelTarget;
  /** The model's context window, in tokens. */
  window: number;
  strategy: ContextStrategy;
  /** When stubs for dropped outputs reach the prompt. */
  apply: Config["llm_context"]["apply"];
  /** A size to stay under, in tokens, if that is less than the window. */
  budget?: number;
  /** The outputs of this many latest steps are never dropped. */
  protectSteps: number;
  maxImages: number;
}

/** Takes each setting from the session, else from its model, else from the config. */
export async function getContextPolicy(session: LiveSession): Promise<ContextPolicy> {
  const { target, facts } = await session.model();
  const { llm_context: configured, context, image } = session.config.latest();
  const { settings } = target;
  const { setup } = session.state;
  const ownStrategy = CONTEXT_STRATEGIES.find((known) => known === setup.llm_context);
  const ownApply = CONTEXT_APPLY_MODES.find((known) => known === setup.llm_context_apply);
  const budget =
    setup.llm_context_budget_tokens ??
    settings.llm_context_budget_tokens ??
    configured.budget_tokens;

  return {
    target,
    window: facts.window ?? context.window_tokens,
    strategy: ownStrategy ?? settings.llm_context_strategy ?? configured.strategy,
    apply: ownApply ?? settings.llm_context_apply ?? configured.apply,
    budget: budget || undefined,
    protectSteps: configured.protect_steps,
    maxImages: Math.min(image.max_per_request, facts.maxImages ?? Infinity),
  };
}
