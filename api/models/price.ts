import type { Usage } from "../contract/messages.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Budget } from "../contract/unattended.ts";
import type { ModelTarget } from "./types.ts";

const TOKENS_PER_PRICE = 1_000_000;

export type Price = NonNullable<ModelTarget["settings"]["price"]>;

/** Returns what a reply costs. `cacheWritten` counts the input tokens that the host has cached. */
export function computeCost(price: Price, usage: Usage, cacheWritten = 0): number {
  const { input, output, cache_read = input, cache_write = input } = price;
  const uncached = Math.max(0, usage.input_tokens - usage.cached_tokens - cacheWritten);
  const inputCost =
    uncached * input + usage.cached_tokens * cache_read + cacheWritten * cache_write;
  return (inputCost + usage.output_tokens * output) / TOKENS_PER_PRICE;
}

/** Refuses a cost budget for a model whose replies could not be counted against it. */
export function checkPrice(target: ModelTarget, budget: Budget | undefined): void {
  if (budget?.cost === undefined || target.settings.price) return;
  throw createNoPriceError(target.id);
}

export function createNoPriceError(model: string): Refusal {
  return new Refusal(
    "invalid_request",
    `A cost budget needs a price, and ${model} has none. ` +
      "Give the model a price in config.yml, or use a budget of tokens.",
  );
}
