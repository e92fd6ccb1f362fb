// The rules by which a new session gets its `on_ask`, `wait_out`, budget and first turn's check.

import { Refusal } from "../contract/refusal.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import type { Budget } from "../contract/unattended.ts";
import { checkPrice } from "../models/price.ts";
import type { ModelCatalog } from "../models/types.ts";
import { combineBudgets, findLooserKeys } from "../session/budget.ts";
import type { ConfinementSources } from "./confinement-sources.ts";

/** `wait` is left out of the setup, so that an ordinary session stays in the first log format. */
export function resolveOnAsk(sources: ConfinementSources): "deny" | undefined {
  const { origin, defaults, asked, inherited } = sources;

  if (inherited?.on_ask === "deny") {
    if (asked.on_ask === "wait") throw createLooseningError("on_ask");
    return "deny";
  }

  const mode = asked.on_ask ?? (hasParent(origin) ? "wait" : defaults.on_ask);
  return mode === "deny" ? mode : undefined;
}

/** The config gives a default for each limit. A parent gives a ceiling. */
export function resolveBudget(sources: ConfinementSources): Budget | undefined {
  const { origin, defaults, asked, inherited } = sources;

  const [looser] = findLooserKeys(asked.budget, inherited?.budget);
  if (looser) throw createLooseningError(`budget.${looser}`);

  const own = hasParent(origin) ? asked.budget : { ...defaults.budget, ...asked.budget };
  return combineBudgets(inherited?.budget, own);
}

/** Returns a new session's `wait_out`. 0 is left out, so that the first log format still serves. */
export function resolveWaitOut(sources: ConfinementSources): number | undefined {
  const { origin, defaults, asked, inherited } = sources;

  const ceiling = inherited?.wait_out;
  if (ceiling !== undefined && (asked.wait_out ?? 0) > ceiling) {
    throw new Refusal(
      "forbidden",
      `A chain cannot raise wait_out above the ${ceiling} s that it inherits. ` +
        "Leave it out, or start a session that continues none.",
    );
  }

  const seconds = asked.wait_out ?? ceiling ?? (hasParent(origin) ? 0 : defaults.wait_out);
  return seconds || undefined;
}

/** A check is about one job, so nothing inherits it. */
export function resolveUntil(sources: ConfinementSources): string | undefined {
  const { origin, defaults, asked } = sources;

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

function hasParent(origin: ConfinementSources["origin"]): boolean {
  return origin !== "new" && origin !== "import";
}

function createLooseningError(field: string): Refusal {
  const detail =
    `A chain cannot loosen ${field}, which it inherits. ` +
    "Leave it out, or start a session that continues none.";
  return new Refusal("forbidden", detail);
}
