// The changes of one turn, which a caller names by its id.

import {
  createNoSnapshotError,
  openEmptySet,
  openRecordedTurn,
  type RecordedSession,
} from "../features/changes/change-sets.ts";
import type { TurnHistory } from "../features/changes/history.ts";
import { requireTurn } from "../session/outcome.ts";
import type { ChangeSet } from "../workspace/snapshots/change-set.ts";
import { type Diff, formatDiff } from "../workspace/snapshots/diff.ts";
import type { Api } from "./api.ts";
import { readRecordedSession } from "./recorded-session.ts";

export async function readTurnDiff(
  api: Api,
  id: string,
  turnId: string,
  path?: string,
): Promise<Diff> {
  const { session, turn, hasEnded } = findTurn(api, id, turnId);
  if (!turn?.isChanging) {
    return { files: [], patch: "", truncated: false, skipped: [], others: [], final: hasEnded };
  }

  const set = await openRecordedTurn(session, turn, hasEnded);
  return formatDiff(set, { path }).finally(set.close);
}

/** What one turn changed. The caller closes the set. */
export function openTurnChanges(api: Api, id: string, turnId: string): Promise<ChangeSet> {
  const { session, turn, hasEnded } = findTurn(api, id, turnId);
  return turn?.isChanging
    ? openRecordedTurn(session, turn, hasEnded)
    : openEmptySet(session.owner, hasEnded);
}

function findTurn(
  api: Api,
  id: string,
  turnId: string,
): { session: RecordedSession; turn?: TurnHistory; hasEnded: boolean } {
  const { startSeq, endSeq } = requireTurn(api.store.view(id).state, turnId);
  const session = readRecordedSession(api, id);

  const turn = session.history.turns.get(turnId);
  const start = startSeq === undefined ? undefined : api.store.view(id).read(startSeq);
  if (start?.type === "turn.started" && start.is_command) {
    throw createNoSnapshotError("it is a command, not the model's turn");
  }
  return { session, turn, hasEnded: endSeq !== undefined };
}
