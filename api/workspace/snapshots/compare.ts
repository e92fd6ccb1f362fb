import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sha256Hex } from "../../base/hash.ts";
import { readGitBytes } from "../git.ts";
import type { ObjectStore } from "./object-store.ts";
import type { Scope } from "./place.ts";
import { type RawPath, toText } from "./raw-path.ts";
import { SNAPSHOT_LIMITS } from "./record-file.ts";
import {
  type Change,
  type Entry,
  isSameEntry,
  listSides,
  matchUnseen,
  parseEntry,
  type Skipped,
  type Snapshot,
  sortByPath,
} from "./snapshot.ts";

const RAW_DIFF_LINE = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g;
const LFS_POINTER = /^oid sha256:([0-9a-f]{64})$/m;

export function listBorrowed(...snapshots: Snapshot[]): string[] {
  return [...new Set(snapshots.flatMap(({ borrowed }) => borrowed))];
}

/**
 * The files that differ between two snapshots. One that was there all along, but was ignored or
 * skipped on one side, was neither added nor deleted.
 */
export async function compareSnapshots(
  scope: Scope,
  from: Snapshot,
  to: Snapshot,
): Promise<Change[]> {
  const changes = await compareTrees(scope.store, from, to);

  // Where the trees agree on a path, either snapshot's `base` says what both have.
  for (const { path, base } of [...from.files, ...to.files]) {
    if (!changes.has(path)) changes.set(path, { path, before: base, after: base });
  }
  for (const { path, entry } of from.files) {
    changes.set(path, { ...changes.get(path), path, before: entry });
  }
  for (const { path, entry } of to.files) {
    changes.set(path, { ...changes.get(path), path, after: entry });
  }

  const wasUnseen = matchUnseen(from);
  const isUnseen = matchUnseen(to);
  const isReal = ({ path, before, after }: Change): boolean => {
    if (isSameEntry(before, after) || !scope.covers(path)) return false;
    return !((!before && wasUnseen(path)) || (!after && isUnseen(path)));
  };
  return sortByPath([...changes.values()].filter(isReal));
}

async function compareTrees(
  store: ObjectStore,
  from: Snapshot,
  to: Snapshot,
): Promise<Map<RawPath, Change>> {
  const changes = new Map<RawPath, Change>();
  if (!from.tree || !to.tree || from.tree === to.tree) return changes;

  const args = ["diff-tree", "-r", "-z", "--no-renames", from.tree, to.tree];
  const output = await readGitBytes(args, store.getGitCall(listBorrowed(from, to)));

  for (const match of output.toString("latin1").matchAll(RAW_DIFF_LINE)) {
    const [, oldMode, newMode, oldId, newId, path = ""] = match;
    const before = parseEntry(oldMode, oldId);
    changes.set(path, { path, before, after: parseEntry(newMode, newId) });
  }
  return changes;
}

/**
 * Gives the store its own copy of both sides of each change, so that no later `git gc` takes one
 * away. A change is skipped if only a filter of the user's could give its bytes.
 */
export async function copyChanges(
  store: ObjectStore,
  changes: readonly Change[],
  borrowed: string[],
): Promise<{ changes: Change[]; skipped: Skipped[] }> {
  const blobs = listSides(changes).map(({ id, gitId, conversion }) => (conversion ? gitId : id));
  await store.copyBorrowed(
    blobs.filter((id) => id !== undefined),
    borrowed,
  );

  const copied: Change[] = [];
  const skipped: Skipped[] = [];
  for (const change of changes) {
    const before = change.before && (await convert(store, change.before, borrowed));
    const after = change.after && (await convert(store, change.after, borrowed));

    if (before?.conversion || after?.conversion) {
      skipped.push({ path: toText(change.path), reason: "filtered" });
    } else if (!isSameEntry(before, after)) {
      copied.push({ path: change.path, before, after });
    }
  }
  return { changes: copied, skipped };
}

/** Makes a file's exact bytes from its blob. The result keeps its `conversion` if that fails. */
async function convert(store: ObjectStore, entry: Entry, borrowed: string[]): Promise<Entry> {
  const { mode, id, permissions, gitId = id, conversion } = entry;
  if (!conversion) return { mode, id, permissions };

  const blob = store.read(gitId);
  if (conversion === "crlf") {
    const text = blob?.toString("latin1").replaceAll("\n", "\r\n");
    if (text !== undefined) await store.write(Buffer.from(text, "latin1"));
    return { mode, id, permissions };
  }

  const bytes = blob && (await readFromLfs(blob, borrowed));
  return bytes ? { mode, id: await store.write(bytes), permissions } : entry;
}

/** Reads the file that a Git LFS pointer names from where LFS keeps it, with no filter run. */
async function readFromLfs(pointer: Buffer, borrowed: string[]): Promise<Buffer | undefined> {
  const oid = LFS_POINTER.exec(pointer.toString("latin1", 0, 1024))?.[1];
  if (!oid) return undefined;

  const name = join("lfs/objects", oid.slice(0, 2), oid.slice(2, 4), oid);
  const path = borrowed.map((objects) => join(dirname(objects), name)).find(existsSync);
  if (!path || (await stat(path)).size > SNAPSHOT_LIMITS.trackedFileBytes) return undefined;

  const bytes = await readFile(path);
  return sha256Hex(bytes) === oid ? bytes : undefined;
}
