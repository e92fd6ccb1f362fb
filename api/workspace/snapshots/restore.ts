// Making files what a list of changes says: each goes from its `before` to its `after`.
//
// A file that is already there is left alone, so a restore that was killed can be run again, or be
// reversed. Every file is copied into the store before it is replaced or removed.

import { relative } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import { appendWrites, type Write } from "./journals.ts";
import { describeWriter } from "./note-writes.ts";
import { createPause } from "./pause.ts";
import type { Scope } from "./place.ts";
import { listParents, type RawPath, toRawPath, toText } from "./raw-path.ts";
import { recordFile } from "./record-file.ts";
import { type Change, isSameEntry } from "./snapshot.ts";
import { getSignature, type WorkTree, withWorkTree } from "./work-tree.ts";

const MAX_REPLACED_BYTES = 1024 * 1024 * 1024;

interface PendingChange extends Change {
  /** The file's signature when it was saved, and its change time. Undefined if there was none. */
  found?: { signature: string; since: number };
}

export interface RestorePlan {
  /** The changes that can be made, including those that have been. */
  possible: Change[];
  pending: PendingChange[];
  /** Files that are as neither side has them, or that are in the way. */
  conflicts: RawPath[];
  /** Files whose wanted content the store does not have. */
  lost: RawPath[];
}

export interface Restored {
  written: RawPath[];
  removed: RawPath[];
  /** Files that changed between the plan and their turn, and were left alone. */
  overtaken: RawPath[];
}

export function reverseChanges(changes: readonly Change[]): Change[] {
  return changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

/** Saves the files that would be replaced, and finds what stands in the way. Changes no file. */
export function planRestore(scope: Scope, changes: readonly Change[]): Promise<RestorePlan> {
  return withWorkTree(scope.root, async (workTree) => {
    const plan: RestorePlan = { possible: [], pending: [], conflicts: [], lost: [] };
    const pause = createPause();

    for (const change of changes.filter(({ path }) => scope.covers(path))) {
      await addToPlan(scope, workTree, plan, change);
      await pause();
    }

    dropBlocked(workTree, plan);
    for (const { path } of plan.pending) checkWritable(workTree, path);
    return plan;
  });
}

async function addToPlan(
  { store }: Scope,
  workTree: WorkTree,
  plan: RestorePlan,
  change: Change,
): Promise<void> {
  const { path, before, after } = change;
  workTree.removeDraft(path);

  const state = await recordFile(store, workTree, path, { maxBytes: MAX_REPLACED_BYTES });
  const { entry, stats } =
    state.kind === "recorded" ? state : { entry: undefined, stats: undefined };

  if (state.kind === "skipped") {
    plan.conflicts.push(path);
  } else if (isSameEntry(entry, after)) {
    plan.possible.push(change);
  } else if (!isSameEntry(entry, before)) {
    plan.conflicts.push(path);
  } else if (after && !store.read(after.id)) {
    plan.lost.push(path);
  } else {
    const found = stats && { signature: getSignature(stats), since: stats.ctimeMs };
    plan.possible.push(change);
    plan.pending.push({ ...change, found });
  }
}

/** Takes out the files that cannot be created because something else has their place. */
function dropBlocked(workTree: WorkTree, plan: RestorePlan): void {
  const leaving = new Set(plan.pending.filter(({ after }) => !after).map(({ path }) => path));
  const conflicts = new Set(plan.conflicts);
  const blocked = new Set<RawPath>();

  for (const { path } of plan.pending.filter(({ found }) => !found)) {
    const obstacles = listObstacles(workTree, path).filter((each) => !leaving.has(each));
    if (obstacles.length > 0) blocked.add(path);
    for (const obstacle of obstacles) conflicts.add(obstacle);
  }

  plan.conflicts = [...conflicts];
  plan.pending = plan.pending.filter(({ path }) => !blocked.has(path));
  plan.possible = plan.possible.filter(({ path }) => !blocked.has(path));
}

/** Files where the path needs a folder, files below it, and its namesake in another case. */
function listObstacles(workTree: WorkTree, path: RawPath): RawPath[] {
  const above = listParents(path).flatMap((parent) => {
    const found = workTree.find(parent);
    return found && !found.stats.isDirectory() ? [found.path] : [];
  });

  const occupant = workTree.find(path);
  return occupant ? [...above, ...workTree.listFiles(occupant.path)] : above;
}

function checkWritable(workTree: WorkTree, path: RawPath): void {
  try {
    workTree.checkWritable(path);
  } catch (error) {
    const detail = `Nothing was restored: ${toText(path)} cannot be written (${messageOf(error)}).`;
    throw new Refusal("conflict", detail);
  }
}

/** Carries out a plan. Other sessions are told of its writes as those of the turn `turn`. */
export async function restore(scope: Scope, plan: RestorePlan, turn: string): Promise<Restored> {
  const { store } = scope;
  await store.sync(plan.pending.flatMap(({ before }) => before?.id ?? []));

  const writer = describeWriter(scope, turn, turn);
  const note = (changes: PendingChange[], isDone: boolean): void => {
    const toWrite = ({ found, ...change }: PendingChange): Write => {
      return { ...writer, ...change, beforeSince: found?.since ?? 0, isDone, at: Date.now() };
    };
    appendWrites(scope, changes.map(toWrite));
  };

  note(plan.pending, false);
  const restored = await withWorkTree(scope.root, (workTree) => apply(scope, workTree, plan));

  const overtaken = new Set(restored.overtaken);
  note(
    plan.pending.filter(({ path }) => !overtaken.has(path)),
    true,
  );
  return restored;
}

/** Removals come first. They make room, and on a disk that ignores case they free the name. */
async function apply(scope: Scope, workTree: WorkTree, plan: RestorePlan): Promise<Restored> {
  const restored: Restored = { written: [], removed: [], overtaken: [] };
  const pause = createPause();

  const isAsPlanned = ({ path, before, found }: PendingChange): boolean => {
    const stats = workTree.find(path)?.stats;
    const signature = stats && !stats.isDirectory() ? getSignature(stats) : undefined;
    if (signature === found?.signature) return true;

    // Removing one hard link changes the time of the others.
    const content = found && workTree.read(path);
    return content !== undefined && scope.store.hash(content.bytes) === before?.id;
  };

  for (const change of plan.pending.filter(({ after }) => !after)) {
    await pause();
    if (!isAsPlanned(change)) {
      restored.overtaken.push(change.path);
      continue;
    }

    workTree.removeFile(change.path);
    restored.removed.push(change.path);
  }

  removeEmptiedFolders(scope, workTree, plan.possible);

  for (const change of plan.pending) {
    const { path, after } = change;
    if (!after) continue;

    await pause();
    const bytes = scope.store.read(after.id);
    if (!bytes || !isAsPlanned(change)) {
      restored.overtaken.push(path);
      continue;
    }

    workTree.write(path, after, bytes);
    restored.written.push(path);
  }
  return restored;
}

function removeEmptiedFolders({ root, owner }: Scope, workTree: WorkTree, changes: Change[]): void {
  const sessionFolder = `${toRawPath(relative(root, owner.dir))}/`;
  const folders = changes.filter(({ after }) => !after).flatMap(({ path }) => listParents(path));

  for (const folder of [...new Set(folders)].sort().reverse()) {
    if (!sessionFolder.startsWith(`${folder}/`)) workTree.removeEmptyFolder(folder);
  }
}
