// All that a session has changed, in the form in which git would show it.
import type { ChangeSet } from "../../../workspace/snapshots/change-set.ts";
import { type Diff, type DiffOptions, formatDiff } from "../../../workspace/snapshots/diff.ts";
import { toText } from "../../../workspace/snapshots/raw-path.ts";
import { openSessionChanges, type RecordedSession } from "../change-sets.ts";
import { toGitForm } from "./git-form.ts";
import { explainGitErrors, findSource } from "./source.ts";
import { findMovedSubmodules } from "./submodules.ts";
import { writeSide } from "./trees.ts";

/** Returns the diff of a whole session. */
export function formatSessionDiff(session: RecordedSession, options: DiffOptions): Promise<Diff> {
  return explainGitErrors(async () => {
    const set = await openSessionChanges(session);
    try {
      // Only a worktree's files are compared with a commit, and so must be in a commit's form.
      const { worktree } = session.state.setup;
      return await formatDiff(worktree ? await convertSet(session, set) : set, options);
    } finally {
      set.close();
    }
  });
}

/** Returns the set in git's form, with trees that hold only the changed files. */
export async function convertSet(
  session: RecordedSession,
  set: ChangeSet,
  turnId?: string,
): Promise<ChangeSet> {
  const source = await findSource(session);
  const converted = await toGitForm(set, source, { keepNewEndings: true });

  const base = turnId === undefined ? session.state.setup.worktree?.base : undefined;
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
