// Release 0.1.0 kept a git repository in each session's folder, with a whole tree for a snapshot.
// Those are only read: what a diff or a rollback needs is copied into the shared store.

import { join } from "node:path";
import type { TurnState } from "./checkpoint.ts";
import { compareSnapshots, copyChanges, listBorrowed } from "./compare.ts";
import type { Scope } from "./place.ts";
import { decodeList } from "./raw-path.ts";
import {
  type ChangeList,
  mergeSkipped,
  NO_CHANGES,
  type Skipped,
  type Snapshot,
} from "./snapshot.ts";

export interface LegacySnapshot {
  root: string;
  /** The session's own repository. */
  store: string;
  /** The user's object folder. */
  objects: string;
  tree: string;
  /** The blob that lists what was ignored or skipped. */
  unseen: string;
  skipped: Skipped[];
}

async function readLegacySnapshot(scope: Scope, old: LegacySnapshot): Promise<Snapshot> {
  const borrowed = [join(old.store, "objects"), old.objects];
  await scope.store.copyBorrowed([old.unseen], borrowed);

  const unseen = scope.store.read(old.unseen);
  if (!unseen) throw new Error(`The snapshots in ${old.store} are damaged.`);
  return { tree: old.tree, files: [], unseen: decodeList(unseen), skipped: old.skipped, borrowed };
}

/** The state of a turn that 0.1.0 began at the time `at`, from which this version can go on. */
export async function readLegacyStart(
  scope: Scope,
  before: LegacySnapshot,
  at: number,
): Promise<TurnState> {
  return { snapshot: await readLegacySnapshot(scope, before), list: NO_CHANGES, at };
}

/** All that changed between two snapshots, for 0.1.0 did not record who changed it. */
export async function readLegacyChanges(
  scope: Scope,
  before: LegacySnapshot,
  after: LegacySnapshot,
): Promise<ChangeList> {
  const from = await readLegacySnapshot(scope, before);
  const to = await readLegacySnapshot(scope, after);

  const differences = await compareSnapshots(scope, from, to);
  const { changes } = await copyChanges(scope.store, differences, listBorrowed(from, to));
  return { changes, others: [], skipped: mergeSkipped(from.skipped, to.skipped) };
}
