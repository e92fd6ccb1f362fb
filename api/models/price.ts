import { Refusal } from "../contract/refusal.ts";
import type { Budget } from "../contract/unattended.ts";
import type { ModelTarget } from "./types.ts";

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
