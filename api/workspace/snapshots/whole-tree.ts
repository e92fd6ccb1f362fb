// What works on a work tree as a whole, rather than on one turn's changes.

import { Refusal } from "../../contract/refusal.ts";
import { readGit } from "../git.ts";
import { type ChangeSet, createChangeSet } from "./change-set.ts";
import { compareSnapshots, copyChanges, listBorrowed } from "./compare.ts";
import type { Scope } from "./place.ts";
import { toText } from "./raw-path.ts";
import { planRestore, restore } from "./restore.ts";
import {
  type Change,
  isSameEntry,
  listSides,
  MODES,
  matchPaths,
  mergeSkipped,
  type Snapshot,
} from "./snapshot.ts";
import { takeSnapshot } from "./take-snapshot.ts";

/** A commit against the files as they are, committed or not. Changes in submodules are skipped. */
export async function compareWithCommit(scope: Scope, commit: string): Promise<ChangeSet> {
  const now = await takeSnapshot(scope, { renew: "always" });
  const { borrowed } = now;

  const call = scope.store.getGitCall(borrowed);
  const tree = await readGit(["rev-parse", "--verify", `${commit}^{tree}`], call);
  const base: Snapshot = { tree, files: [], unseen: [], skipped: [], borrowed };

  const differences = await compareSnapshots(scope, base, asGitSeesIt(now));
  const submodules = differences.filter(isSubmodule).flatMap(({ path }) => [path, `${path}/`]);
  const isInSubmodule = matchPaths([...submodules, ...(now.submodules ?? [])]);
  const changes = differences.filter(({ path }) => !isInSubmodule(path));

  const changedInside = asGitSeesIt(now).files.filter(
    (file) => isInSubmodule(file.path) && !isSameEntry(file.base, file.entry),
  );
  const skipped = mergeSkipped(
    now.skipped,
    changedInside.map(({ path }) => ({ path: toText(path), reason: "nested_repository" })),
  );

  const options = { final: false, base: { tree, borrowed } };
  return createChangeSet(scope, { changes, others: [], skipped }, options);
}

/** An unchanged file whose bytes git converts counts as its blob. */
function asGitSeesIt(snapshot: Snapshot): Snapshot {
  const files = snapshot.files.map((file) => {
    const { entry } = file;
    return entry?.gitId ? { ...file, entry: { mode: entry.mode, id: entry.gitId } } : file;
  });
  return { ...snapshot, files };
}

function isSubmodule(change: Change): boolean {
  return listSides([change]).some(({ mode }) => mode === MODES.submodule);
}

/** Makes the scope's files those of a snapshot that was taken in another of its work trees. */
export async function checkOutSnapshot(scope: Scope, wanted: Snapshot): Promise<void> {
  const now = await takeSnapshot(scope, { renew: "always" });

  // A submodule that only one side has checked out is not that side's change.
  const isInOnlyOne = matchPaths(findUnshared(now.submodules, wanted.submodules));
  const all = await compareSnapshots(scope, now, wanted);
  const differences = all.filter(({ path }) => !isInOnlyOne(path));

  const { changes, skipped } = await copyChanges(
    scope.store,
    differences,
    listBorrowed(now, wanted),
  );
  const plan = await planRestore(scope, changes);

  const [missing] = [...plan.lost.map(toText), ...skipped.map(({ path }) => path)];
  if (missing !== undefined) {
    throw new Refusal(
      "conflict",
      `What ${missing} held at that turn is gone. Choose a later turn.`,
    );
  }
  if (plan.conflicts[0] !== undefined) {
    throw new Refusal("conflict", `${toText(plan.conflicts[0])} is in the way in ${scope.root}.`);
  }
  await restore(scope, plan, "checkout");
}

function findUnshared(a: string[] = [], b: string[] = []): string[] {
  return [...a.filter((each) => !b.includes(each)), ...b.filter((each) => !a.includes(each))];
}
