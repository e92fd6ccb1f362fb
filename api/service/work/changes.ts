// All that a session, or one turn, has changed: to look at, to apply, or to merge.
import { openSessionChanges } from "../../features/changes/change-sets.ts";
import { convertSet, formatSessionDiff } from "../../features/changes/work/session-diff.ts";
import { streamGit } from "../../workspace/git.ts";
import type { ChangeSet } from "../../workspace/snapshots/change-set.ts";
import type { Diff } from "../../workspace/snapshots/diff.ts";
import type { Api } from "../api.ts";
import { openTurnChanges } from "../change-sets.ts";
import { readRecordedSession } from "../recorded-session.ts";
import { streamBundle, writeCommit } from "./bundle-format.ts";
import { createWorkDownload, type WorkDownload } from "./download.ts";

/** Returns the diff of a whole session. */
export function readSessionDiff(api: Api, id: string, path?: string): Promise<Diff> {
  return formatSessionDiff(readRecordedSession(api, id), { path });
}

/** Returns a patch that `git apply` takes. */
export function openPatch(api: Api, id: string, turnId?: string): Promise<WorkDownload> {
  return createWorkDownload(
    () => openChanges(api, id, turnId),
    async (set) => {
      const session = readRecordedSession(api, id);
      const { before, after, git, skipped } = await convertSet(session, set, turnId);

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
      const session = readRecordedSession(api, id);
      const { before, after, git, skipped } = await convertSet(session, set, turnId);

      const parent = await writeCommit(git, { tree: before, message: "Before", seconds: 0 });
      const head = await writeCommit(git, { tree: after, parent, message: "After", seconds: 0 });
      return { bytes: streamBundle(git, { head, haves: [] }), skipped };
    },
  );
}

function openChanges(api: Api, id: string, turnId: string | undefined): Promise<ChangeSet> {
  return turnId === undefined
    ? openSessionChanges(readRecordedSession(api, id))
    : openTurnChanges(api, id, turnId);
}
