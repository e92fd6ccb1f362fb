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
import type { TurnRecord } from "../session/state.ts";
import type { SessionView } from "../store/session-view.ts";
import { checkFolder } from "../workspace/folder.ts";
import type { SnapshotDiff } from "../workspace/snapshots/diff.ts";
import type { Api } from "./api.ts";

function unrecorded(why: string): Refusal {
  return new Refusal("conflict", `This turn's changes were not recorded, because ${why}.`, {
    reason: "no_snapshot",
  });
}

function changesOf(
  view: SessionView,
  { id, startSeq = Infinity, endSeq }: TurnRecord,
): TurnChanges {
  const changes: TurnChanges = { changing: false };
  for (let seq = startSeq; seq <= (endSeq ?? view.state.cursor); seq++) {
    const event = view.read(seq);
    if (event.type === "turn.started" && event.is_command)
      throw unrecorded("it is a command, not the model's turn");
    if (event.turn_id === id) foldChanges(changes, event);
  }
  return changes;
}

export async function turnDiff(
  api: Api,
  view: SessionView,
  turn: TurnRecord,
): Promise<SnapshotDiff & { final: boolean }> {
  const { state, dir: sessionDir } = view;
  const ended = turn.endSeq !== undefined;
  const changes = changesOf(view, turn);
  if (!changes.changing)
    return { files: [], patch: "", truncated: false, skipped: [], final: ended };
  const recorded = recordedIn(changes, sessionDir);
  const { before, after } = recorded;
  if (!before) throw unrecorded(whyUnrecorded(state, recorded));
  const { config } = api;
  const env = withoutSecrets(api.env, config.get());
  if (!after) checkFolder(state.dir);
  try {
    const until = after ?? (await takeSnapshot({ dir: state.dir, sessionDir, env, config }));
    if (!until) throw unrecorded(`${state.dir} is no longer in a git repository`);
    return {
      ...(await (await loadSnapshots()).diff(before, until, env)),
      final: ended && after !== undefined,
    };
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal("conflict", `git could not compare: ${messageOf(error)}`);
  }
}
