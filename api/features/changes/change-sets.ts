// A turn's or a session's changes as git trees, from which diffs, patches and bundles are made.

import { Refusal } from "../../contract/refusal.ts";
import type { SessionState } from "../../session/state.ts";
import { checkFolder, checkSessionFolder } from "../../workspace/folder.ts";
import { type ChangeSet, createChangeSet } from "../../workspace/snapshots/change-set.ts";
import { sumChanges } from "../../workspace/snapshots/combine-changes.ts";
import {
  findPlace,
  type Owner,
  openScope,
  type Place,
  type Scope,
} from "../../workspace/snapshots/place.ts";
import { type ChangeList, NO_CHANGES } from "../../workspace/snapshots/snapshot.ts";
import { compareWithCommit } from "../../workspace/snapshots/whole-tree.ts";
import type { ChangeHistory, TurnHistory } from "./history.ts";
import { explainUnrecorded, findTurnPlace, isEndRecorded, readChanges } from "./read-turn.ts";
import { findLastRestore } from "./restore-files.ts";

/** What a session's log says about its files. */
export interface RecordedSession {
  state: SessionState;
  owner: Owner;
  history: ChangeHistory;
}

/**
 * All that a session has changed. With a worktree, that is its base commit against its files as
 * they are. Without, it is the sum of its turns' changes, less what was rolled back. The caller
 * closes the set.
 * @param since Another commit to compare a worktree with.
 */
export async function openSessionChanges(
  { state, owner, history }: RecordedSession,
  { since }: { since?: string } = {},
): Promise<ChangeSet> {
  const final = state.turn === undefined;

  const { worktree } = state.setup;
  if (worktree) {
    checkSessionFolder(worktree.path, state.setup);
    const place = findPlace({ ...owner, dir: worktree.path });
    return openSet(owner, place, async (scope) => {
      return { ...(await compareWithCommit(scope, since ?? worktree.base)), final };
    });
  }

  const changing = [...history.turns.values()].filter(({ isChanging }) => isChanging);
  const recorded = changing.filter((turn) => findTurnPlace(owner, turn));
  const latest = recorded.at(-1);
  const place = latest && findTurnPlace(owner, latest);
  if (!place && changing[0]) throw createNoSnapshotError(explainUnrecorded(state, changing[0]));
  if (!place) return openEmptySet(owner, final);

  const here = recorded.filter((turn) => isSamePlace(findTurnPlace(owner, turn), place));
  const hasGaps = changing.some((turn) => {
    return !turn.rolledBack && (!here.includes(turn) || turn.record?.failure);
  });

  return openSet(owner, place, async (scope) => {
    const lists: ChangeList[] = [];
    for (const turn of here) lists.push(await readStandingChanges(scope, turn));

    const sum = await sumChanges(scope.store, lists);
    if (hasGaps) sum.skipped.unshift({ path: "./", reason: "unrecorded_turn" });
    return createChangeSet(scope, sum, { final: final && here.every(isEndRecorded) });
  });
}

export function openRecordedTurn(
  { state, owner }: RecordedSession,
  turn: TurnHistory,
  hasEnded: boolean,
): Promise<ChangeSet> {
  const place = findTurnPlace(owner, turn);
  if (!place || turn.record?.failure) throw createNoSnapshotError(explainUnrecorded(state, turn));
  if (!isEndRecorded(turn)) checkFolder(state.dir);

  const final = hasEnded && isEndRecorded(turn);
  return openSet(owner, place, async (scope) =>
    createChangeSet(scope, await readChanges(scope, turn), { final }),
  );
}

/** A turn's changes, less those that stand rolled back. */
async function readStandingChanges(scope: Scope, turn: TurnHistory): Promise<ChangeList> {
  const lastRestore = findLastRestore(scope.owner, turn);

  // Release 0.1.0 kept no note of its rollbacks, each of which took all of a turn's changes.
  if (!lastRestore && turn.rolledBack?.keepsFiles === false) return NO_CHANGES;

  const list = await readChanges(scope, turn);
  if (lastRestore?.kind !== "rollback") return list;

  const { changes } = scope.store.readJson<ChangeList>(lastRestore.changes);
  const undone = new Set(changes.map(({ path }) => path));
  return { ...NO_CHANGES, changes: list.changes.filter(({ path }) => !undone.has(path)) };
}

export function openEmptySet(owner: Owner, final: boolean): Promise<ChangeSet> {
  checkFolder(owner.dir);
  return openSet(owner, findPlace(owner), (scope) => createChangeSet(scope, NO_CHANGES, { final }));
}

async function openSet(
  owner: Owner,
  place: Place,
  create: (scope: Scope) => Promise<ChangeSet>,
): Promise<ChangeSet> {
  const scope = await openScope(owner, place);
  try {
    return await create(scope);
  } catch (error) {
    scope.store.close();
    throw error;
  }
}

function isSamePlace(a: Place | undefined, b: Place): boolean {
  return a?.root === b.root && a.store === b.store;
}

export function createNoSnapshotError(cause: string): Refusal {
  return new Refusal("conflict", `This turn's changes were not recorded, because ${cause}.`, {
    reason: "no_snapshot",
  });
}
