// What a turn may spend, and what it has spent.
import type { SessionEvent } from "../contract/events.ts";
import type { Usage } from "../contract/messages.ts";
import type { Budget } from "../contract/unattended.ts";
import { getModelUse } from "./ledger.ts";
import type { SessionState, Spending } from "./state.ts";

const BUDGET_KEYS = ["cost", "tokens", "steps", "seconds"] as const;
export type BudgetKey = (typeof BUDGET_KEYS)[number];

/** Returns the budget that keeps to both of two, or nothing if neither limits anything. */
export function combineBudgets(a?: Budget, b?: Budget): Budget | undefined {
  if (!a && !b) return undefined;

  const combined: Budget = {};
  for (const key of BUDGET_KEYS) {
    const limit = Math.min(a?.[key] ?? Infinity, b?.[key] ?? Infinity);
    if (limit !== Infinity) combined[key] = limit;
  }
  return Object.keys(combined).length > 0 ? combined : undefined;
}

/** Returns the keys for which `asked` allows more than `ceiling` does. */
export function findLooserKeys(asked: Budget = {}, ceiling: Budget = {}): BudgetKey[] {
  return BUDGET_KEYS.filter((key) => (asked[key] ?? 0) > (ceiling[key] ?? Infinity));
}

/** Applies an event to the running turn's spending, in place. */
export function foldSpending(state: SessionState, event: SessionEvent): void {
  const record = state.turnsById.get(state.turn?.id ?? "");
  if (!record) return;

  if (event.type === "turn.started") {
    const budget = event.is_command ? undefined : combineBudgets(state.setup.budget, event.budget);
    record.spending = { budget, startedAt: event.at, steps: 0, tokens: 0, cost: 0 };
  }

  const { spending } = record;
  if (!spending) return;

  addToSpending(spending, getModelUse(event)?.usage);

  switch (event.type) {
    case "message.added":
      if (event.message.role === "assistant" && !event.message.interrupted) spending.steps++;
      break;

    case "delegate.started":
      if (event.turn_id === record.id) spending.jobs = [...(spending.jobs ?? []), event.delegation];
      break;
  }
}

/** Returns when a turn's time is up, in milliseconds since the epoch. It may be Infinity. */
export function getDeadline({ budget, startedAt }: Spending): number {
  return budget?.seconds === undefined ? Infinity : Date.parse(startedAt) + budget.seconds * 1000;
}

/** Returns what the running turn has spent, if a turn is running. */
export function getRunningSpending({ turn, turnsById }: SessionState): Spending | undefined {
  return turn && turnsById.get(turn.id)?.spending;
}

function addToSpending(spending: Spending, usage: Usage | undefined): void {
  if (!usage) return;

  spending.tokens += usage.input_tokens + usage.output_tokens;
  spending.cost += usage.cost ?? 0;
}
