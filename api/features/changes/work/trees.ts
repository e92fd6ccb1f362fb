import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type GitCall, readGit, runGit } from "../../../workspace/git.ts";
import type { ChangeSet } from "../../../workspace/snapshots/change-set.ts";
import { encodeList } from "../../../workspace/snapshots/raw-path.ts";
import type { Change } from "../../../workspace/snapshots/snapshot.ts";

type Side = "before" | "after";

/** Returns a new index that holds `base`, or nothing, with one side of the changes put in. */
export async function fillIndex(
  { git, scratch }: ChangeSet,
  changes: readonly Change[],
  side: Side,
  base?: string,
): Promise<string> {
  const index = join(scratch, randomUUID());
  const call = withEnv(git, { GIT_INDEX_FILE: index });
  await runGit(["read-tree", base ?? "--empty"], call);

  // Removals come first, since a new file may take the place of a folder. Their id is not used.
  const removals = changes.flatMap(({ path, before, after, [side]: entry }) =>
    entry ? [] : [`0 ${(before ?? after)?.id}\t${path}`],
  );
  const additions = changes.flatMap(({ path, [side]: entry }) =>
    entry ? [`${entry.mode} ${entry.id}\t${path}`] : [],
  );

  const input = encodeList([...removals, ...additions]);
  await runGit(["update-index", "-z", "--index-info"], { ...call, input });
  return index;
}

/** Returns a tree that holds one side of the changes, and no other file. */
export async function writeSide(
  set: ChangeSet,
  changes: readonly Change[],
  side: Side,
): Promise<string> {
  const index = await fillIndex(set, changes, side);
  return readGit(["write-tree"], withEnv(set.git, { GIT_INDEX_FILE: index }));
}

export function withEnv(call: GitCall, env: GitCall["env"]): GitCall {
  return { ...call, env: { ...call.env, ...env } };
}

/** An entry for GIT_ALTERNATE_OBJECT_DIRECTORIES. Unquoted, a colon in the path would end it. */
export function quoteObjectFolder(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&")}"`;
}
