// What a session in a worktree does around its turns.
import type { EventDraft } from "../../contract/events.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { runGuardedCommand } from "../../engine/run-command.ts";
import { turnNote } from "../../session/turn-events.ts";
import { getSessionRecord, hasMark, setMark } from "../../workspace/worktrees/record.ts";

const SETUP_TIMEOUT_SECONDS = 1800;
const MAX_OUTPUT_IN_WARNING = 1000;

export function worktreeFeature({ state }: LiveSession): Feature {
  return {
    promptSection() {
      const record = getSessionRecord(state.setup);
      if (!record) return undefined;

      const { branch, sessionId } = record;
      const place = `You work in a git worktree, on the branch ${branch}. Stay on that branch.`;
      const isMergedByParent = state.parentId !== undefined && sessionId === state.id;
      return isMergedByParent ? `${place} Commit your work, so that it can be merged.` : place;
    },

    beforeTurn: (run) => state.setup.worktree && runSetupOnce(run),
  };
}

/** A set-up that a kill or a cancel cut short is run again, before the next turn. */
async function runSetupOnce(run: TurnRun): Promise<void> {
  const { id, setup } = run.session.state;
  const record = getSessionRecord(setup);
  if (!record?.setup || hasMark(record, "set-up")) return;

  // Another session may have joined the worktree, with more rights than the command's author has.
  if (record.sessionId !== id && hasMark(record, "sandboxed") && !setup.sandbox) return;

  const command = record.setup;
  run.commit([createNotice(run, "setup", "info", `Setting up the worktree: ${command}`)]);
  const timeoutSeconds = SETUP_TIMEOUT_SECONDS;
  const result = await runGuardedCommand(run, { id: "worktree_setup", command, timeoutSeconds });

  if (result.kind === "denied") reportFailure(run, `${command}, was not run`, result.reason);
  else if (!result.passed) reportFailure(run, `${command}, failed`, result.output);
  await setMark(record, "set-up");
}

/** The turn goes on: the model is told, and can often mend the cause. */
function reportFailure(run: TurnRun, what: string, output: string): void {
  const heading = `The worktree's set-up command, ${what}:`;
  const warning = `${heading}\n${output.slice(-MAX_OUTPUT_IN_WARNING)}`;

  run.commit([
    createNotice(run, "setup_failed", "warn", warning),
    turnNote(run.id, `${heading}\n${output}`),
  ]);
}

function createNotice(run: TurnRun, code: string, level: string, text: string): EventDraft {
  return { type: "notice", turn_id: run.id, code, level, text };
}
