// All that a session, or one turn, has changed: to look at, to apply, or to merge.
import { streamGit } from "../../workspace/git.ts";
import type { ChangeSet } from "../../workspace/snapshots/change-set.ts";
import { type Diff, formatDiff } from "../../workspace/snapshots/diff.ts";
import { toText } from "../../workspace/snapshots/raw-path.ts";
import type { Api } from "../api.ts";
import { openSessionChanges, openTurnChanges } from "../change-sets.ts";
import { streamBundle, writeCommit } from "./bundle-format.ts";
import { createWorkDownload, type WorkDownload } from "./download.ts";
import { toGitForm } from "./git-form.ts";
import { explainGitErrors, findSource } from "./source.ts";
import { findMovedSubmodules } from "./submodules.ts";
import { writeSide } from "./trees.ts";

/** Returns the diff of a whole session. */
export function readSessionDiff(api: Api, id: string, path?: string): Promise<Diff> {
  return explainGitErrors(async () => {
    const set = await openSessionChanges(api, id);
    try {
      // Only a worktree's files are compared with a commit, and so must be in a commit's form.
      const { worktree } = api.store.view(id).state.setup;
      return await formatDiff(worktree ? await convertSet(api, id, set) : set, { path });
    } finally {
      set.close();
    }
  });
}

/** Returns a patch that `git apply` takes. */
export function openPatch(api: Api, id: string, turnId?: string): Promise<WorkDownload> {
  return createWorkDownload(
    () => openChanges(api, id, turnId),
    async (set) => {
      const { before, after, git, skipped } = await convertSet(api, id, set, turnId);
      const flags = ["-r", "--no-renames", "--patch", "--binary", "--full-index"];
      return { bytes: streamGit(["diff-tree", ...flags, before, after], git), skipped };
    },
  );
}

/** Returns a bundle of two commits: the changed files as they were, and as they are. */
export function openMergeBundle(api: Api, id: string, turnId?: string): Promise<WorkDownload> {
  return createWorkDownload(
    () => openChanges(api, id, turnId),
    async (set) => {
      const { before, after, git, skipped } = await convertSet(api, id, set, turnId);
      const parent = await writeCommit(git, { tree: before, message: "Before", seconds: 0 });
      const head = await writeCommit(git, { tree: after, parent, message: "After", seconds: 0 });
      return { bytes: streamBundle(git, { head, haves: [] }), skipped };
    },
  );
}

function openChanges(api: Api, id: string, turnId: string | undefined): Promise<ChangeSet> {
  return turnId === undefined ? openSessionChanges(api, id) : openTurnChanges(api, id, turnId);
}

/** Returns the set in git's form, with trees that hold only the changed files. */
async function convertSet(
  api: Api,
  id: string,
  set: ChangeSet,
  turnId?: string,
): Promise<ChangeSet> {
  const source = await findSource(api, id);
  const converted = await toGitForm(set, source, { keepNewEndings: true });

  const base = turnId === undefined ? api.store.view(id).state.setup.worktree?.base : undefined;
  const moved = source && base ? await findMovedSubmodules(source.git, base) : [];

  const remaining = new Set([
    ...converted.map(({ path }) => toText(path)),
    ...set.secrets,
    ...set.lost,
  ]);
  return {
    ...set,
    skipped: [...set.skipped, ...moved],
    before: await writeSide(set, converted, "before"),
    after: await writeSide(set, converted, "after"),
    changes: set.changes.filter(({ path }) => remaining.has(toText(path))),
  };
}
