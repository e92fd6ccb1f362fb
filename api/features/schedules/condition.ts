import { Refusal } from "../../contract/refusal.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { runGuardedCommand } from "../../engine/run-command.ts";
import { describeTurn, requireTurn } from "../../session/outcome.ts";

const TIMEOUT_SECONDS = 600;

/** Runs a schedule's `if`, which is the whole of its turn. The model is never asked. */
export function scheduleCondition(session: LiveSession): Feature {
  return {
    async beforeTurn(run) {
      if (!run.turn.schedule?.condition) return;

      // A worker may have died between the result and the ending.
      if (!run.turn.check) await runCondition(session, run);
      run.end({ status: "command", text: run.turn.check?.output });
    },
  };
}

async function runCondition(session: LiveSession, run: TurnRun): Promise<void> {
  const { prompt: command } = describeTurn(session, requireTurn(session.state, run.id));
  const id = `condition_${run.id}`;

  const result = await runGuardedCommand(run, { id, command, timeoutSeconds: TIMEOUT_SECONDS });
  if (result.kind === "denied") {
    throw new Refusal("forbidden", `Its condition was not run. ${result.reason}`);
  }

  const check = { passed: result.passed, rounds: 1, output: result.output };
  run.commit([{ type: "check.finished", turn_id: run.id, check }]);
}
