import type { Feature, LiveSession } from "../../engine/feature.ts";
import { checkPrice, createNoPriceError } from "../../models/price.ts";
import { getDeadline, getRunningSpending } from "../../session/budget.ts";
import { hasJobEnded } from "../delegates/jobs.ts";
import { Timer } from "../shared/timer.ts";
import { findAnyTimeOverrun, findOverrun, listBudgetedTurns } from "./accounts.ts";

/** Timers stand still while the machine sleeps, so the clock is read at least this often. */
const CLOCK_CHECK_MS = 30_000;

/**
 * Ends a turn and its delegates when their budget is used up. Cost, tokens and steps are counted
 * between steps. Time is up wherever the turn is: in a request, a command, a pause or a question.
 */
export function budget(session: LiveSession): Feature {
  const timer = new Timer(session, async () => {
    const { turn } = session.state;
    const ending = findAnyTimeOverrun(session);

    if (turn && ending) await session.interrupt(turn.id, ending);
    else watchClock();
  });

  function watchClock(): void {
    const deadline = Math.min(...listBudgetedTurns(session).map(getDeadline));

    if (deadline === Infinity) timer.cancel();
    else timer.schedule(Math.max(0, Math.min(deadline - Date.now(), CLOCK_CHECK_MS)));
  }

  return {
    opened() {
      watchClock();

      // A delegate's job may start just before its parent's log has it, so each message counts too.
      session.listen(({ type }) => {
        if (type === "turn.started" || type === "message.added") watchClock();
      });
    },

    close: () => timer.cancel(),

    async afterCalls(run) {
      for (const turn of listBudgetedTurns(session)) {
        const ending = findOverrun(session, turn);
        if (ending) run.end(ending);

        // The model may have been switched since the turn began, or be a delegate's own.
        checkPrice((await session.model()).target, turn.budget);
      }
      return undefined;
    },

    afterReply(_run, { model = "the model", usage }) {
      if (usage?.cost !== undefined) return;

      // A fallback model may have written the reply.
      const limitsCost = listBudgetedTurns(session).some((turn) => turn.budget?.cost !== undefined);
      if (limitsCost) throw createNoPriceError(model);
    },

    // A turn that is resumed late starts with its open calls, before the timer has fired.
    beforeTool(run) {
      const ending = findAnyTimeOverrun(session);
      if (ending) run.end(ending);
    },

    beforeEnd: () => endDelegatesIfSpent(session),
  };
}

/** A delegate would end by itself at its next step, but that may be a long command away. */
async function endDelegatesIfSpent(session: LiveSession): Promise<void> {
  const turn = getRunningSpending(session.state);
  if (!turn?.budget || !turn.jobs) return;

  const { detail } = findOverrun(session, turn) ?? {};
  if (detail === undefined) return;

  const { peers } = session;
  const open = turn.jobs.filter((job) => !hasJobEnded(peers.store, job));
  const orders = open.map(({ session_id, turn_id }) =>
    peers.order(session_id, { type: "end_over_budget", turn_id, detail }),
  );
  await Promise.all(orders);
}
