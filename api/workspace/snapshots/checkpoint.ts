// A turn is recorded as a row of checkpoints. Each has a snapshot, and all that the turn has
// changed up to then. The next one adds the turn's share of what differs from that snapshot.

import { hasErrorCode } from "../../base/errors.ts";
import { attributeChanges, type Period, type Step } from "./attribute.ts";
import { combineChanges } from "./combine-changes.ts";
import { compareSnapshots, copyChanges, listBorrowed } from "./compare.ts";
import { appendKept, readWrites, readWritesSince, type Write } from "./journals.ts";
import type { Scope } from "./place.ts";
import { type RawPath, toText } from "./raw-path.ts";
import {
  type Change,
  type ChangeList,
  isSameEntry,
  matchUnseen,
  mergeSkipped,
  NO_CHANGES,
  type Skipped,
  type Snapshot,
  sortByPath,
} from "./snapshot.ts";
import { snapshotPaths, takeSnapshot } from "./take-snapshot.ts";
import { withWorkTree } from "./work-tree.ts";

/** A checkpoint as the log has it. The ids are of a `Snapshot` and a `ChangeList`. */
export interface Checkpoint {
  snapshot: string;
  changes: string;
  /** When the snapshot was begun. */
  at: number;
}

/** A checkpoint with its parts read. */
export interface TurnState {
  snapshot: Snapshot;
  list: ChangeList;
  at: number;
}

export interface TurnActivity {
  turn: string;
  /** Of every call that may change files, and of the turn's tasks and delegates. */
  periods: readonly Period[];
}

/** The state from which a turn starts. Without `scan`, only file tools' changes are recorded. */
export async function startTurnState(
  scope: Scope,
  { scan }: { scan: boolean },
): Promise<TurnState> {
  const at = Date.now();
  const whole = scan && (await takeSnapshot(scope, { renew: "if_cheap" }).catch(ignoreMissingGit));
  const snapshot = whole || (await snapshotPaths(scope, []));

  return { snapshot, list: { ...NO_CHANGES, skipped: snapshot.skipped }, at };
}

/** Without git installed, a repository is a folder like any other. */
function ignoreMissingGit(error: unknown): undefined {
  const isSpawnError =
    error instanceof Error && "syscall" in error && error.syscall === "spawn git";
  if (!isSpawnError || !hasErrorCode(error, "ENOENT")) throw error;
  return undefined;
}

export function readTurnState({ store }: Scope, { snapshot, changes, at }: Checkpoint): TurnState {
  return { snapshot: store.readJson(snapshot), list: store.readJson(changes), at };
}

/** Stores a state, and keeps it from collection for as long as the session exists. */
export async function saveTurnState(
  scope: Scope,
  state: TurnState,
  { turn, isFinal }: { turn: string; isFinal: boolean },
): Promise<Checkpoint> {
  const snapshot = await scope.store.writeJson(state.snapshot);
  const changes = await scope.store.writeJson(state.list);

  appendKept(scope, { kind: "checkpoint", turn, snapshot, changes, isFinal });
  return { snapshot, changes, at: state.at };
}

/** Looks at the files again, and adds what the turn has changed since `last`. */
export async function advanceTurnState(
  scope: Scope,
  last: TurnState,
  activity: TurnActivity,
): Promise<TurnState> {
  const { store, root, owner } = scope;
  const isOwnWrite = ({ session, parent, turn }: Write): boolean =>
    session === owner.sessionId ? turn === activity.turn : parent === owner.sessionId;

  const at = Date.now();
  const ownWrites = readWritesSince(store, root, last.at).filter(isOwnWrite);
  const written = ownWrites.filter(({ skipped }) => !skipped);
  const snapshot = await takeNextSnapshot(scope, last.snapshot, written);

  const differences = await compareSnapshots(scope, last.snapshot, snapshot);
  const copied = await copyChanges(store, differences, listBorrowed(last.snapshot, snapshot));
  const changes = await addWrittenPaths(scope, copied, written, last.snapshot);

  // A file tool changes only the files that it names.
  const fileToolCalls = new Set(readWrites(store.dir, owner.sessionId).map(({ call }) => call));
  const periods = activity.periods.filter(({ id }) => !fileToolCalls.has(id));

  // Read after the snapshot, so that every write which that has seen is among them.
  const writes = readWritesSince(store, root, last.at).filter(({ skipped }) => !skipped);
  const evidence = { since: last.at, until: at, periods, writes, isOwnWrite };
  const steps = await withWorkTree(root, (workTree) =>
    attributeChanges(changes, { ...evidence, workTree }),
  );

  const writtenNames = new Set(written.map(({ path }) => toText(path)));
  const skipped = mergeSkipped(
    !snapshot.tree && periods.length > 0 ? [{ path: "./", reason: "not_a_repository" }] : [],
    listSkippedWrites(ownWrites),
    copied.skipped.filter(({ path }) => !writtenNames.has(path)),
    last.list.skipped,
    snapshot.skipped,
  );
  return { snapshot, list: { ...(await addSteps(scope, last.list, steps)), skipped }, at };
}

/** A file stays recorded for the rest of the turn, also if git ignores it or comes to. */
function takeNextSnapshot(scope: Scope, last: Snapshot, written: Write[]): Promise<Snapshot> {
  const include = [...last.files, ...written].map(({ path }) => path);
  return last.tree ? takeSnapshot(scope, { include }) : snapshotPaths(scope, include);
}

/** Adds the files that the turn wrote and the comparison did not show, such as ignored ones. */
async function addWrittenPaths(
  scope: Scope,
  compared: { changes: Change[]; skipped: Skipped[] },
  written: readonly Write[],
  last: Snapshot,
): Promise<Change[]> {
  const listed = new Set(compared.changes.map(({ path }) => path));
  const unlisted = written.filter(({ path }) => !listed.has(path));
  if (unlisted.length === 0) return compared.changes;

  const wasUnseen = matchUnseen(last);
  const filtered = new Set(compared.skipped.map(({ path }) => path));
  const { files } = await snapshotPaths(
    scope,
    unlisted.map(({ path }) => path),
  );

  const added = files
    .filter(({ isSkipped }) => !isSkipped)
    .map(({ path, entry }): Change => {
      const wasUnknown = wasUnseen(path) || filtered.has(toText(path));
      const firstWrite = unlisted.find((write) => write.path === path);
      return { path, before: wasUnknown ? firstWrite?.before : entry, after: entry };
    });
  return sortByPath([...compared.changes, ...added]);
}

function listSkippedWrites(writes: readonly Write[]): Skipped[] {
  return writes.flatMap(({ path, skipped }) =>
    skipped ? [{ path: toText(path), reason: skipped }] : [],
  );
}

async function addSteps(
  { store }: Scope,
  list: ChangeList,
  steps: readonly Step[],
): Promise<Pick<ChangeList, "changes" | "others">> {
  const changes = new Map(list.changes.map((change) => [change.path, change]));
  const others = new Set<RawPath>(list.others);

  for (const { isOwn, ...change } of steps) {
    if (!isOwn) {
      others.add(change.path);
      continue;
    }

    // Where an earlier change cannot be parted from someone else's, only the later one is undone.
    const earlier = changes.get(change.path);
    const combined = earlier && (await combineChanges(store, earlier, change));
    changes.set(change.path, combined ?? change);
  }

  const real = [...changes.values()].filter(({ before, after }) => !isSameEntry(before, after));
  return { changes: sortByPath(real), others: [...others].sort() };
}
