// A session's commits, with its uncommitted work as a last one.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../contract/refusal.ts";
import { openSessionChanges } from "../../features/changes/change-sets.ts";
import { toGitForm } from "../../features/changes/work/git-form.ts";
import {
  explainGitErrors,
  findSource,
  type SourceRepository,
} from "../../features/changes/work/source.ts";
import { findMovedSubmodules, separateSubmodules } from "../../features/changes/work/submodules.ts";
import { fillIndex, quoteObjectFolder, withEnv } from "../../features/changes/work/trees.ts";
import type { SessionView } from "../../store/session-view.ts";
import { checkSessionFolder } from "../../workspace/folder.ts";
import { type GitCall, readGit } from "../../workspace/git.ts";
import type { ChangeSet } from "../../workspace/snapshots/change-set.ts";
import { encodeList } from "../../workspace/snapshots/raw-path.ts";
import { findCommit } from "../../workspace/worktrees/git-calls.ts";
import type { Api } from "../api.ts";
import { readRecordedSession } from "../recorded-session.ts";
import { streamBundle, writeCommit } from "./bundle-format.ts";
import { createWorkDownload, type WorkDownload } from "./download.ts";

/** Returns a bundle of a session's work, less the history of the commits in `haves`. */
export async function openBundle(api: Api, id: string, haves: string[]): Promise<WorkDownload> {
  const view = api.store.view(id);
  const { worktree } = view.state.setup;
  checkSessionFolder(view.state.dir, view.state.setup);

  const source = await explainGitErrors(() => findSource(readRecordedSession(api, id)));
  if (!source) {
    const detail = `${view.state.dir} is in no git repository, so the session has no commits.`;
    throw new Refusal("conflict", `${detail} Get its patch or its files.`, {
      reason: "no_snapshot",
    });
  }
  const tip = await explainGitErrors(() => findCommit("HEAD", source.git));

  return createWorkDownload(
    () => openSessionChanges(readRecordedSession(api, id), { since: tip }),
    async (set) => {
      const changes = await toGitForm(set, source, { keepNewEndings: false });
      const { own, skipped } = await separateSubmodules(source.git, tip, changes);
      const moved = worktree ? await findMovedSubmodules(source.git, worktree.base) : [];
      const head = await commitRest(view, source, { ...set, changes: own }, tip);

      const git = getReadingCall(view, source, set);
      const branch = worktree?.branch ?? `chi/${id.slice(0, 8)}`;
      const bytes = streamBundle(git, { head, branch, haves: await selectKnown(git, haves) });
      return { bytes, skipped: [...set.skipped, ...skipped, ...moved] };
    },
  );
}

/**
 * The commits and trees, but not the files, of the uncommitted work that was sent. A caller that
 * names such a commit later is then not sent its files again.
 */
function getSentFolder({ dir }: SessionView): string {
  return join(dir, "sent-objects");
}

/** Returns a commit of what `tip` lacks of the set's changes, or `tip` if it has them all. */
async function commitRest(
  view: SessionView,
  source: SourceRepository,
  set: ChangeSet,
  tip: string | undefined,
): Promise<string> {
  const sentFolder = getSentFolder(view);
  if (!existsSync(sentFolder)) mkdirSync(sentFolder, { mode: 0o700 });

  const reading = getReadingCall(view, source, set);
  const index = await fillIndex({ ...set, git: reading }, set.changes, "after", tip);

  const writing = withEnv(set.git, {
    GIT_INDEX_FILE: index,
    GIT_OBJECT_DIRECTORY: sentFolder,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: quoteObjectFolder(join(source.common, "objects")),
  });
  const tree = await readGit(["write-tree", "--missing-ok"], writing);

  const described = tip ? await readGit(["log", "-1", "--format=%T %ct", tip], reading) : "";
  const [tipTree, tipSeconds = 0] = described.split(" ");
  if (tip && tree === tipTree) return tip;

  // The time is not now, so that the same work is the same commit however often it is asked for.
  const seconds = Math.max(Number(tipSeconds), Math.floor(Date.parse(view.state.createdAt) / 1000));
  const message = `Uncommitted work of session ${view.state.id}`;
  return writeCommit(writing, { tree, parent: tip, message, seconds });
}

/** git with the set's objects, the repository's and those that were sent before. */
function getReadingCall(
  view: SessionView,
  { common }: SourceRepository,
  { git }: ChangeSet,
): GitCall {
  const more = [join(common, "objects"), getSentFolder(view)].map(quoteObjectFolder);

  return withEnv(git, {
    GIT_ALTERNATE_OBJECT_DIRECTORIES: [git.env.GIT_ALTERNATE_OBJECT_DIRECTORIES, ...more].join(":"),
    GIT_SHALLOW_FILE: join(common, "shallow"),
  });
}

async function selectKnown(git: GitCall, haves: string[]): Promise<string[]> {
  const input = encodeList(new Set(haves), "\n");
  const found = await readGit(["cat-file", "--batch-check=%(objecttype) %(objectname)"], {
    ...git,
    input,
  });

  // An id of the other length could be taken for the start of one.
  const commits = found.match(/(?<=^commit )\w+$/gm) ?? [];
  return commits.filter((commit) => haves.includes(commit));
}
