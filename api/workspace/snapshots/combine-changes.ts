import type { ObjectStore } from "./object-store.ts";
import type { RawPath } from "./raw-path.ts";
import {
  type Change,
  type ChangeList,
  type Entry,
  isSameEntry,
  MODES,
  mergeSkipped,
  sortByPath,
} from "./snapshot.ts";

/** The merge is quadratic in repeated lines. */
const MAX_MERGED_LINES = 5000;

/**
 * Makes one change of two that followed each other on one file. If someone else changed the file in
 * between, the result starts from their version less the first change, so that it holds none of
 * their work and undoing it keeps all of it. Undefined if their lines and those cannot be parted.
 */
export async function combineChanges(
  store: ObjectStore,
  first: Change,
  second: Change,
): Promise<Change | undefined> {
  if (isSameEntry(first.after, second.before)) return { ...second, before: first.before };

  const [original, ours, theirs] = [first.before, first.after, second.before].map((entry) =>
    readLines(store, entry),
  );
  if (!original || !ours || !theirs || !second.before) return undefined;

  const { diff3Merge } = await import("node-diff3");
  const regions = diff3Merge(original, ours, theirs);
  if (regions.some(({ conflict }) => conflict)) return undefined;

  const text = regions.flatMap(({ ok = [] }) => ok).join("");
  const id = await store.write(Buffer.from(text, "latin1"));
  return { ...second, before: { ...second.before, id } };
}

/** The changes of several turns, oldest first, as one list. */
export async function sumChanges(
  store: ObjectStore,
  lists: readonly ChangeList[],
): Promise<ChangeList> {
  const changes = new Map<RawPath, Change>();
  const others = new Set(lists.flatMap((list) => list.others));

  for (const change of lists.flatMap((list) => list.changes)) {
    const { path } = change;
    const earlier = changes.get(path);
    if (!earlier) {
      changes.set(path, change);
      continue;
    }

    // What cannot be parted is all included, so that none of the session's work is missing.
    const combined = await combineChanges(store, earlier, change);
    changes.set(path, combined ?? { ...change, before: earlier.before });
    if (!isSameEntry(earlier.after, change.before)) others.add(path);
  }

  const real = [...changes.values()].filter(({ before, after }) => !isSameEntry(before, after));
  const skipped = mergeSkipped(...lists.map((list) => list.skipped));
  return { changes: sortByPath(real), others: [...others].sort(), skipped };
}

function readLines(store: ObjectStore, entry: Entry | undefined): string[] | undefined {
  const bytes = entry && entry.mode !== MODES.link ? store.read(entry.id) : undefined;
  if (!bytes || bytes.includes(0)) return undefined;

  const lines = bytes.toString("latin1").split(/(?<=\n)/);
  return lines.length > MAX_MERGED_LINES ? undefined : lines;
}
