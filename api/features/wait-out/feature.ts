import type { EventDraft } from "../../contract/events.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import type { ModelError } from "../../models/errors.ts";
import { type PausePlan, planPause } from "./plan-pause.ts";

/** A timer stands still while the machine sleeps, so the clock is read at least this often. */
const CLOCK_CHECK_MS = 10_000;

/**
 * Pauses a turn whose model is rate-limited or down, for as long as `wait_out` allows. The pause
 * is in the log, so a worker that takes the session over waits out the rest of it.
 */
export function waitOut(session: LiveSession): Feature {
  function findPlan(run: TurnRun, error: ModelError): PausePlan | undefined {
    const limitSeconds = session.state.setup.wait_out;
    if (!limitSeconds || !error.isTemporary) return undefined;

    return planPause(run.turn, error, limitSeconds, Date.now());
  }

  return {
    willWaitOut: (run, error) => findPlan(run, error)?.kind === "pause",

    recover(run, error) {
      const plan = findPlan(run, error);
      if (!plan) return false;
      if (plan.kind === "give_up") throw error.withMessage(`${error.message} ${plan.reason}`);

      run.commit(describePause(run, error, plan.until));
      return true;
    },

    // This hook comes before steers are handed over, so one that ends the pause is sent at once.
    async afterCalls(run) {
      const pausedUntil = run.turn.outage?.pausedUntil;
      if (pausedUntil === undefined) return undefined;

      await waitUntil(run, Date.parse(pausedUntil));
      run.signal.throwIfAborted();
      run.commit([{ type: "turn.unpaused", turn_id: run.id }]);
      return undefined;
    },
  };
}

/** People are told of an outage's first pause, and of any whose end the host has named. */
function describePause(run: TurnRun, error: ModelError, until: number): EventDraft[] {
  const { id: turn_id, turn } = run;
  const { code, host, retryAt, message } = error;
  const paused_until = new Date(until).toISOString();
  const paused: EventDraft = { type: "turn.paused", turn_id, paused_until, code, host };

  const isAtHostsTime = retryAt !== undefined && retryAt >= until;
  if (turn.outage && !isAtHostsTime) return [paused];

  const plan = isAtHostsTime
    ? `The turn is paused until ${paused_until}, and will go on by itself.`
    : "The turn is paused, and will go on by itself when the host answers.";
  return [
    paused,
    { type: "notice", turn_id, code: "paused", level: "info", text: `${message} ${plan}` },
  ];
}

/** Resolves at `time`, or sooner if the turn is steered or ended, or given another model. */
function waitUntil({ session, signal, steered }: TurnRun, time: number): Promise<void> {
  const woken = AbortSignal.any([signal, steered]);
  if (woken.aborted) return Promise.resolve();

  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const stopListening = session.listen((event) => {
      if (event.type === "session.updated" && event.setup.model !== undefined) finish();
    });

    function finish(): void {
      clearTimeout(timer);
      stopListening();
      woken.removeEventListener("abort", finish);
      resolve();
    }

    function checkClock(): void {
      const leftMs = time - Date.now();
      if (leftMs <= 0) finish();
      else timer = setTimeout(checkClock, Math.min(leftMs, CLOCK_CHECK_MS));
    }

    woken.addEventListener("abort", finish);
    checkClock();
  });
}
