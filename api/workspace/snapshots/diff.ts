import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { GitEnv } from "../git.ts";
import { type Change, changesBetween } from "./changes.ts";
import { fields, records, Shadow } from "./shadow.ts";
import { type Skipped, type Snapshot, shown } from "./snapshot.ts";

export interface ChangedFile {
  /** From the top of the work tree. */
  path: string;
  status: "added" | "modified" | "deleted";
  additions: number;
  deletions: number;
  binary: boolean;
}

export interface SnapshotDiff {
  files: ChangedFile[];
  /** A unified diff, as `git apply` reads it. Binary files are only named. */
  patch: string;
  /** The patch stops early, at the end of a line. `files` is always whole. */
  truncated: boolean;
  /** Paths whose changes, if any, are not known. */
  skipped: Skipped[];
}

/** `tree` with these changes taken back. */
async function without(shadow: Shadow, tree: string, changes: Change[]): Promise<string> {
  if (changes.length === 0) return tree;
  const index = `index-${randomUUID()}`;
  const lines = changes.map(
    ({ path, before }) => `${before?.mode ?? 0} ${before?.id ?? tree}\t${path}`,
  );
  try {
    await shadow.run(["read-tree", tree], { index });
    await shadow.run(["update-index", "-z", "--index-info"], { index, input: records(lines) });
    return await shadow.id(["write-tree", "--missing-ok"], { index });
  } finally {
    rmSync(join(shadow.at.store, index), { force: true });
  }
}

/** What changed between two snapshots of one session. */
export async function diff(
  before: Snapshot,
  after: Snapshot,
  env: GitEnv,
  maxBytes = 1 << 20,
): Promise<SnapshotDiff> {
  const skipped = [
    ...new Map([...before.skipped, ...after.skipped].map((each) => [each.path, each])).values(),
  ];
  if (before.tree === after.tree) return { files: [], patch: "", truncated: false, skipped };
  const shadow = new Shadow(after, env);
  const { real, apparent } = await changesBetween(shadow, before, after);
  const compare = [
    "diff-tree",
    "-r",
    "--no-renames",
    before.tree,
    await without(shadow, after.tree, apparent),
  ];
  const [counted, { bytes, cut }] = await Promise.all([
    shadow.run([...compare, "-z", "--numstat"], { borrow: true }),
    shadow.run([...compare, "--patch"], { borrow: true, maxBytes }),
  ]);
  const counts = new Map(
    fields(counted).map((line) => [line.replace(/^\S+\t\S+\t/, ""), line.split("\t", 2)]),
  );
  const files = real.map((change): ChangedFile => {
    const [added, deleted] = counts.get(change.path) ?? [];
    return {
      path: shown(change.path),
      status: !change.before ? "added" : change.after ? "modified" : "deleted",
      additions: Number(added) || 0,
      deletions: Number(deleted) || 0,
      binary: added === "-",
    };
  });
  return {
    files,
    patch: bytes.toString("utf8", 0, bytes.lastIndexOf("\n") + 1),
    truncated: cut,
    skipped,
  };
}
