import type { EventDraft } from "../../contract/events.ts";
import type { Check } from "../../contract/unattended.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { runGuardedCommand } from "../../engine/run-command.ts";
import type { PendingAnswer } from "../../session/state.ts";
import { type TurnEnding, turnNote } from "../../session/turn-events.ts";

/**
 * Keeps a turn going until its check passes. The model's answer is logged before the check runs,
 * so a worker that takes over runs the check again and does not ask the model again.
 */
export function until(session: LiveSession): Feature {
  return {
    reviewAnswer({ id: turn_id, turn }, _reply, { status, text, output }) {
      if (turn.until === undefined || status !== "answered") return undefined;

      const event = { type: "check.started", turn_id, until: turn.until, text, output } as const;
      return { kind: "defer", event };
    },

    async afterCalls(run) {
      const { turn } = run;
      if (turn.until === undefined) return undefined;

      if (turn.pendingAnswer?.isChecked === false) await runCheck(session, run, turn.until);

      // A failure that the model was told of has cleared the answer.
      if (!turn.pendingAnswer || !turn.check) return undefined;
      return createEnding(turn.pendingAnswer, turn.check);
    },
  };
}

/** Runs the check and logs its result. The model is told of a failure that it may still mend. */
async function runCheck(session: LiveSession, run: TurnRun, command: string): Promise<void> {
  const { id: turn_id, turn } = run;
  const defaults = session.config.latest().session;
  const rounds = (turn.check?.rounds ?? 0) + 1;
  const maxRounds = turn.untilRounds ?? defaults.until_rounds;

  const id = `check_${turn_id}_${rounds}`;
  const timeoutSeconds = defaults.until_timeout;
  const result = await runGuardedCommand(run, { id, command, timeoutSeconds });

  // No work of the model's would get a denied check to run.
  if (result.kind === "denied") {
    const check = { passed: false, rounds, output: `The check was not run. ${result.reason}` };
    run.commit([{ type: "check.finished", turn_id, check }]);
    return;
  }

  const check = { passed: result.passed, rounds, output: result.output };
  const drafts: EventDraft[] = [{ type: "check.finished", turn_id, check }];
  if (!check.passed && rounds < maxRounds) {
    drafts.push(turnNote(turn_id, formatFailure(command, check, maxRounds)));
  }
  run.commit(drafts);
}

function formatFailure(command: string, { rounds, output }: Check, maxRounds: number): string {
  return [
    `The job is done when this check passes, and it failed (round ${rounds} of ${maxRounds}):`,
    `$ ${command}\n${output}`,
    "Fix the cause without weakening the check, then answer again.",
  ].join("\n\n");
}

function createEnding({ text, output }: PendingAnswer, { passed, rounds }: Check): TurnEnding {
  if (passed) return { status: "answered", text, output };

  return {
    status: "limit",
    text,
    error: { code: "check_failed", retryable: false },
    detail: `The check did not pass in ${rounds === 1 ? "1 round" : `${rounds} rounds`}.`,
  };
}
