// Holds the sessions of a confined token to its daily cost. Every request to a model is counted,
// whether it is for a turn, a summary, a recap or a plugin.
import { Refusal } from "../../contract/refusal.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { ModelError } from "../../models/errors.ts";
import { computeCost, type Price } from "../../models/price.ts";
import type { ChatRequest, ModelCatalog, ModelTarget } from "../../models/types.ts";
import { DailySpending } from "../../store/daily-spending.ts";

/** Few enough that an estimate errs on the high side. */
const CHARACTERS_PER_TOKEN = 3;
const USUAL_MAX_OUTPUT_TOKENS = 32_000;

class DailyCostError extends ModelError {
  constructor(session: LiveSession) {
    super("bad_request", describeUsedUp(session));
  }
}

/** Ends a turn as `limit` when its next request finds the day's cost used up. */
export function dailyCost(): Feature {
  return {
    recover(run, error) {
      if (!(error instanceof DailyCostError)) return undefined;

      const detail = error.message;
      return run.end({ status: "limit", error: { code: "budget", retryable: true }, detail });
    },
  };
}

/** Refuses a message that would need the model, if the session could not pay for that. */
export async function checkDailyCost(session: LiveSession): Promise<void> {
  const spending = getSpending(session);
  if (!spending) return;

  requirePrice(session, (await session.model()).target);
  if (!spending.isUsedUp()) return;

  throw new Refusal("forbidden", describeUsedUp(session), { reason: "daily_cost" });
}

/** Returns `models` as one session uses them: with a daily cost, each reply is paid for from it. */
export function meterModels(models: ModelCatalog, session: LiveSession): ModelCatalog {
  return {
    resolve: (name, alias) => models.resolve(name, alias),
    facts: (target) => models.facts(target),
    list: () => models.list(),
    close: () => models.close(),

    generate(target, request, options) {
      const spending = getSpending(session);
      if (!spending) return models.generate(target, request, options);

      return generateAndPay({ models, session, spending }, target, request, options);
    },
  };
}

async function generateAndPay(
  meter: { models: ModelCatalog; session: LiveSession; spending: DailySpending },
  ...[target, request, options]: Parameters<ModelCatalog["generate"]>
): ReturnType<ModelCatalog["generate"]> {
  const { models, session, spending } = meter;
  const price = requirePrice(session, target);
  const inputTokens = estimateInputTokens(request);

  const mostOutput = request.maxTokens ?? USUAL_MAX_OUTPUT_TOKENS;
  const estimate = estimateCost(price, inputTokens, mostOutput);
  const reservation = await spending.reserve(estimate, options.signal);
  if (!reservation) throw new DailyCostError(session);

  let written = 0;
  const estimateSoFar = () => estimateCost(price, inputTokens, written / CHARACTERS_PER_TOKEN);

  let cost = 0;
  try {
    const reply = await models.generate(target, request, {
      ...options,
      onDelta(channel, text) {
        written += text.length;
        options.onDelta?.(channel, text);
      },
    });
    cost = reply.message.usage?.cost ?? estimateSoFar();
    return reply;
  } catch (error) {
    // A host charges for a reply that is cancelled or breaks off, but does not say how much.
    if (options.signal.aborted || written > 0) cost = estimateSoFar();
    throw error;
  } finally {
    await reservation.settle(cost);
  }
}

function getSpending({ state, config }: LiveSession): DailySpending | undefined {
  const limits = state.setup.token_limits;
  if (limits?.daily_cost === undefined) return undefined;

  return new DailySpending(config.paths.state, limits.token_id, limits.daily_cost);
}

function requirePrice({ state }: LiveSession, { id, settings }: ModelTarget): Price {
  if (settings.price) return settings.price;

  throw new Refusal(
    "forbidden",
    `The token "${state.setup.token_limits?.token}" has a daily cost, and ${id} has no price. ` +
      "Use another model, or have its price put in the server's config.yml.",
  );
}

function describeUsedUp({ state }: LiveSession): string {
  const { token, daily_cost } = state.setup.token_limits ?? {};
  return `The token "${token}" has used up its daily cost of ${daily_cost}. It renews at 00:00 UTC.`;
}

function estimateInputTokens({ system, tools, messages }: ChatRequest): number {
  return JSON.stringify([system, tools, messages]).length / CHARACTERS_PER_TOKEN;
}

function estimateCost(price: Price, input_tokens: number, output_tokens: number): number {
  return computeCost(price, { input_tokens, output_tokens, cached_tokens: 0 });
}
