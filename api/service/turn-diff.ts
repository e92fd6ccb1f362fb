import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { loadSnapshots, takeSnapshot } from "../features/changes/take-snapshot.ts";
import {
  foldChanges,
  recordedIn,
  type TurnChanges,
  whyUnrecorded,
} from "../features/changes/turn-changes.ts";
import { withoutSecrets } from "../models/secrets.ts";
import { requireTurn } from "../session/outcome.ts";
import type { TurnRecord } from "../session/state.ts";
import type { SessionView } from "../store/session-view.ts";
import { checkFolder } from "../workspace/folder.ts";
import type { SnapshotDiff } from "../workspace/snapshots/diff.ts";
import type { Api } from "./api.ts";

export interface TurnDiff extends SnapshotDiff {
  /** False while the diff can still change, because it compares with the folder as it is now. */
  final: boolean;
}

/** Returns what a turn changed in the session's folder, or has changed so far. */
export async function getTurnDiff(api: Api, id: string, turnId: string): Promise<TurnDiff> {
  const view = api.store.view(id);
  const { state, dir: sessionDir } = view;
  const turn = requireTurn(state, turnId);
  const hasEnded = turn.endSeq !== undefined;

  const changes = readTurnChanges(view, turn);
  if (!changes.changing) {
    return { files: [], patch: "", truncated: false, skipped: [], final: hasEnded };
  }

  const recorded = recordedIn(changes, sessionDir);
  const { before, after } = recorded;
  if (!before) throw createNoSnapshotError(whyUnrecorded(state, recorded));

  const { config } = api;
  const env = withoutSecrets(api.env, config.get());
  if (!after) checkFolder(state.dir);

  try {
    const latest = after ?? (await takeSnapshot({ dir: state.dir, sessionDir, env, config }));
    if (!latest) throw createNoSnapshotError(`${state.dir} is no longer in a git repository`);

    const snapshots = await loadSnapshots();
    const diff = await snapshots.diff(before, latest, env);
    return { ...diff, final: hasEnded && after !== undefined };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("conflict", `git could not compare: ${messageOf(error)}`);
  }
}

function readTurnChanges(view: SessionView, turn: TurnRecord): TurnChanges {
  const changes: TurnChanges = { changing: false };
  const { startSeq, endSeq = view.state.cursor } = turn;
  if (startSeq === undefined) return changes;

  for (let seq = startSeq; seq <= endSeq; seq++) {
    const event = view.read(seq);
    if (event.type === "turn.started" && event.is_command) {
      throw createNoSnapshotError("it is a command, not the model's turn");
    }
    if (event.turn_id === turn.id) foldChanges(changes, event);
  }
  return changes;
}

function createNoSnapshotError(cause: string): Refusal {
  return new Refusal("conflict", `This turn's changes were not recorded, because ${cause}.`, {
    reason: "no_snapshot",
  });
}
