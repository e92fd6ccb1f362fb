// A submodule's commits and files belong to another repository, so no bundle carries them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type GitCall, runGit } from "../../../workspace/git.ts";
import { decodeList, type RawPath, toText } from "../../../workspace/snapshots/raw-path.ts";
import {
  type Change,
  MODES,
  matchPaths,
  type Skipped,
} from "../../../workspace/snapshots/snapshot.ts";

/** Splits changes into those that a commit on `tip` can hold, and those inside its submodules. */
export async function separateSubmodules(
  git: GitCall,
  tip: string | undefined,
  changes: Change[],
): Promise<{ own: Change[]; skipped: Skipped[] }> {
  if (!tip || !hasSubmodules(git)) return { own: changes, skipped: [] };

  const entries = decodeList((await runGit(["ls-tree", "-r", "-d", "-z", tip], git)).bytes);
  const folders = entries.filter((entry) => entry.startsWith(MODES.submodule)).map(getFolder);
  const isInside = matchPaths(folders);

  return {
    own: changes.filter(({ path }) => !isInside(path)),
    skipped: changes.flatMap(({ path }) => (isInside(path) ? describeSkipped(path) : [])),
  };
}

/** Names the submodules that are at another commit than they were in `base`. */
export async function findMovedSubmodules(git: GitCall, base: string): Promise<Skipped[]> {
  if (!hasSubmodules(git)) return [];

  const { bytes } = await runGit(["diff-index", "-z", "--raw", base, "--"], git);
  const lines = bytes.toString("latin1").matchAll(/:(\d+) (\d+) [^\0]+\0([^\0]+)\0/g);

  return [...lines]
    .filter(([, before, after]) => before === MODES.submodule || after === MODES.submodule)
    .map(([, , , path]) => describeSkipped(`${path}/`));
}

function hasSubmodules({ cwd }: GitCall): boolean {
  return existsSync(join(cwd, ".gitmodules"));
}

function getFolder(entry: string): RawPath {
  return `${entry.slice(entry.indexOf("\t") + 1)}/`;
}

function describeSkipped(path: RawPath): Skipped {
  return { path: toText(path), reason: "nested_repository" };
}
