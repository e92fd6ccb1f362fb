// The rules by which a new session gets its `on_ask`, its budget and its first turn's check.

import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest, SessionSetup } from "../contract/sessions.ts";
import type { Budget } from "../contract/unattended.ts";
import { checkPrice } from "../models/price.ts";
import type { ModelCatalog } from "../models/types.ts";
import { combineBudgets, findLooserKeys } from "../session/budget.ts";

/** What a rule may take its value from. See `ConfinementSources`. */
interface Sources {
  origin: string;
  defaults: { on_ask: string; budget: Budget; until?: string };
  asked: CreateSessionRequest;
  inherited?: SessionSetup;
}

/** `wait` is left out of the setup, so that an ordinary session stays in the first log format. */
export function resolveOnAsk({ origin, defaults, asked, inherited }: Sources): "deny" | undefined {
  if (inherited?.on_ask === "deny") {
    if (asked.on_ask === "wait") throw createLooseningError("on_ask");
    return "deny";
  }

  const mode = asked.on_ask ?? (hasParent(origin) ? "wait" : defaults.on_ask);
  return mode === "deny" ? mode : undefined;
}

/** The config gives a default for each limit. A parent gives a ceiling. */
export function resolveBudget({ origin, defaults, asked, inherited }: Sources): Budget | undefined {
  const [looser] = findLooserKeys(asked.budget, inherited?.budget);
  if (looser) throw createLooseningError(`budget.${looser}`);

  const own = hasParent(origin) ? asked.budget : { ...defaults.budget, ...asked.budget };
  return combineBudgets(inherited?.budget, own);
}

/** A check is about one job, so nothing inherits it. */
export function resolveUntil({ origin, defaults, asked }: Sources): string | undefined {
  if (origin !== "new" && origin !== "chain") return undefined;

  const until = asked.until ?? defaults.until;
  checkRoundsHaveCommand({ until, until_rounds: asked.until_rounds });
  return until;
}

/** Refuses `until_rounds` without `until`. */
export function checkRoundsHaveCommand(request: { until?: string; until_rounds?: number }): void {
  if (request.until_rounds === undefined || request.until !== undefined) return;

  const detail = "`until_rounds` counts the runs of a check: give `until` (--until) too.";
  throw new Refusal("invalid_request", detail);
}

/** Refuses a session that has a cost budget, and a model with no price. */
export async function checkModelHasPrice(models: ModelCatalog, setup: SessionSetup): Promise<void> {
  const { model, model_alias, budget } = setup;
  if (model === undefined || budget?.cost === undefined) return;

  checkPrice(await models.resolve(model, model_alias), budget);
}

function hasParent(origin: string): boolean {
  return origin !== "new" && origin !== "import";
}

function createLooseningError(field: string): Refusal {
  const detail =
    `A chain cannot loosen ${field}, which it inherits. ` +
    "Leave it out, or start a session that continues none.";
  return new Refusal("forbidden", detail);
}
