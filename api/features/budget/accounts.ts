// A turn and the jobs that it gave to delegates draw on one budget. Each of their sessions works
// out the total from the logs, so no worker depends on another, and a crash loses nothing.
import type { Delegation } from "../../contract/delegates.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { type BudgetKey, getDeadline, getRunningSpending } from "../../session/budget.ts";
import type { SessionState, Spending } from "../../session/state.ts";
import { createBudgetEnding, type TurnEnding } from "../../session/turn-events.ts";

const COUNTED_KEYS = ["cost", "tokens", "steps"] as const;

/** Returns the turns whose budgets bind the running one: itself, and the one that delegated it. */
export function listBudgetedTurns(session: LiveSession): Spending[] {
  const turns = [getRunningSpending(session.state), findDelegatingTurn(session)];
  return turns.flatMap((turn) => (turn?.budget ? [turn] : []));
}

/** Returns the ending for the running turn if the time of any budget that binds it is up. */
export function findAnyTimeOverrun(session: LiveSession): TurnEnding | undefined {
  return listBudgetedTurns(session).map(findTimeOverrun).find(Boolean);
}

function findTimeOverrun(turn: Spending): TurnEnding | undefined {
  return Date.now() >= getDeadline(turn) ? createEnding(turn, "seconds") : undefined;
}

/** Returns the ending for a turn that, with its delegates, has used up any part of its budget. */
export function findOverrun(session: LiveSession, turn: Spending): TurnEnding | undefined {
  const jobs = (turn.jobs ?? []).flatMap((job) => readJobSpending(session, job) ?? []);

  for (const key of COUNTED_KEYS) {
    const total = jobs.reduce((sum, job) => sum + job[key], turn[key]);
    if (total >= (turn.budget?.[key] ?? Infinity)) return createEnding(turn, key);
  }
  return findTimeOverrun(turn);
}

function createEnding({ budget }: Spending, key: BudgetKey): TurnEnding {
  return createBudgetEnding(`The turn used up its budget (${key}: ${budget?.[key]}).`);
}

function findDelegatingTurn(session: LiveSession): Spending | undefined {
  const { parentId, turn } = session.state;
  if (!parentId || !turn) return undefined;

  const gaveThisJob = ({ spending }: { spending?: Spending }): boolean =>
    spending?.jobs?.some((job) => job.turn_id === turn.id) === true;
  return readState(session, parentId)?.turns.findLast(gaveThisJob)?.spending;
}

function readJobSpending(session: LiveSession, job: Delegation): Spending | undefined {
  return readState(session, job.session_id)?.turnsById.get(job.turn_id)?.spending;
}

/** A session that was deleted, or is damaged, has no state to read. */
function readState({ state, peers }: LiveSession, id: string): SessionState | undefined {
  if (id === state.id) return state;

  try {
    return peers.store.view(id).state;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
