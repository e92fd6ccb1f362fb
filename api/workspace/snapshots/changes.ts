import { existsSync } from "node:fs";
import { Refusal } from "../../contract/refusal.ts";
import { fields, type Shadow } from "./shadow.ts";
import { parentsOf, type RawPath, type Snapshot, shown } from "./snapshot.ts";

export interface Entry {
  /** 100644, 100755 (executable) or 120000 (a link). */
  mode: string;
  id: string;
}

/** A side is undefined where the file does not exist. */
export interface Change {
  path: RawPath;
  before: Entry | undefined;
  after: Entry | undefined;
}

export async function rawChanges(shadow: Shadow, from: string, to: string): Promise<Change[]> {
  const { bytes } = await shadow.run(["diff-tree", "-r", "-z", "--no-renames", from, to]);
  const entry = (mode = "", id = ""): Entry | undefined =>
    mode === "000000" ? undefined : { mode, id };
  return [...bytes.toString("latin1").matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
    ([, oldMode, newMode, oldId, newId, path = ""]) => ({
      path,
      before: entry(oldMode, oldId),
      after: entry(newMode, newId),
    }),
  );
}

async function unseenIn(shadow: Shadow, snapshot: Snapshot): Promise<(path: RawPath) => boolean> {
  const unseen = new Set(fields(await shadow.run(["cat-file", "blob", snapshot.unseen])));
  return (path) => unseen.has(path) || parentsOf(path).some((folder) => unseen.has(`${folder}/`));
}

/**
 * The `real` changes between two snapshots, and the `apparent` ones: a file that was there all along,
 * but ignored or skipped on one side, was neither added nor deleted.
 */
export async function changesBetween(
  shadow: Shadow,
  before: Snapshot,
  after: Snapshot,
): Promise<{ real: Change[]; apparent: Change[] }> {
  if (before.store !== after.store) {
    throw new Refusal(
      "conflict",
      `The repository changed from ${before.root} to ${after.root}; use git to compare.`,
    );
  }
  if (!existsSync(after.store))
    throw new Refusal("not_found", `The snapshots in ${after.store} have been removed.`);
  const [changes, unseenBefore, unseenAfter] = await Promise.all([
    rawChanges(shadow, before.tree, after.tree),
    unseenIn(shadow, before),
    unseenIn(shadow, after),
  ]);
  const isApparent = (change: Change): boolean =>
    (!change.before && unseenBefore(change.path)) || (!change.after && unseenAfter(change.path));
  const real = changes.filter((change) => !isApparent(change));

  const ids = real.flatMap((change) => [change.before?.id ?? [], change.after?.id ?? []].flat());
  const present = await shadow.sizes(ids, true);
  const lost = real.find((change) =>
    [change.before, change.after].some((side) => side && !present.has(side.id)),
  );
  if (lost) {
    const why = "git's history was rewritten and pruned before chi could copy it";
    throw new Refusal("conflict", `The earlier content of ${shown(lost.path)} is gone: ${why}.`);
  }
  return { real, apparent: changes.filter(isApparent) };
}
