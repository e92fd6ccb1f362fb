import { messageOf } from "../../base/errors.ts";
import type { EventDraft } from "../../contract/events.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { mayChangeFiles } from "../../tools/built-in-tools.ts";
import { rollbackCommand, type UndoableTurn } from "./rollback.ts";
import { takeSnapshot } from "./take-snapshot.ts";
import { foldChanges, type Recorded, recordedIn } from "./turn-changes.ts";

export function changes(session: LiveSession): Feature {
  const { state, sessionDir, config } = session;
  const turns = new Map<string, UndoableTurn>();
  const recordedOf = ({ id }: TurnRun): Recorded =>
    recordedIn(turns.get(id) ?? { changing: false }, sessionDir);
  const event = ({ id }: TurnRun, snapshot: Recorded): EventDraft => ({
    type: "turn.changed_files",
    turn_id: id,
    snapshot,
  });

  /** Logs the snapshot that starts the turn's changes or, given that one, the snapshot that ends them. */
  async function record(run: TurnRun, before?: Recorded["before"]): Promise<void> {
    const drafts = await takeSnapshot({
      dir: state.dir,
      sessionDir,
      env: session.workspace.env,
      config,
    }).then(
      (taken) => (taken ? [event(run, before ? { before, after: taken } : { before: taken })] : []),
      (error): EventDraft[] => {
        const failure = messageOf(error);
        const text = `This turn's changes to files cannot be rolled back, because git failed: ${failure}`;
        const notice: EventDraft = {
          type: "notice",
          turn_id: run.id,
          code: "snapshot_failed",
          text,
          level: "warn",
        };
        return before ? [notice] : [event(run, { failure }), notice];
      },
    );
    run.commit(drafts);
  }

  return {
    commands: () => [rollbackCommand(session, (id) => turns.get(id))],
    fold(logged) {
      if (logged.type === "turn.started" && !logged.is_command) {
        const undoable = new Set(session.conversation.undoable.map(({ turnId }) => turnId));
        for (const id of turns.keys()) if (!undoable.has(id)) turns.delete(id);
        turns.set(logged.turn_id, { changing: false, usedTokens: state.context.used });
      }
      const turn = turns.get(logged.turn_id ?? "");
      if (turn) foldChanges(turn, logged);
    },
    async beforeTool(run, call) {
      const turn = turns.get(run.id);
      if (!turn || !mayChangeFiles(call.name)) return;
      // One try a turn, which calls that run side by side share: a later snapshot would miss what they change.
      if (!turn.changing && !turn.logged && session.workspace.findRepository())
        turn.firstSnapshot ??= record(run);
      await turn.firstSnapshot;
      // A turn that was about to end has gone on.
      if (turn.logged?.after) run.commit([event(run, { before: recordedOf(run).before })]);
    },
    async beforeEnd(run) {
      if (!turns.get(run.id)?.logged) return;
      const { before, after } = recordedOf(run);
      if (before && !after) await record(run, before);
    },
  };
}
