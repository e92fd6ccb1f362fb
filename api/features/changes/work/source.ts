// The repository that a session works in, as chi may run git on it.
import { Refusal } from "../../../contract/refusal.ts";
import {
  distrustWorkTree,
  type GitCall,
  GitError,
  gitEnv,
  readGit,
} from "../../../workspace/git.ts";
import { findTrustedRepository } from "../../../workspace/snapshots/place.ts";
import { inWorktree } from "../../../workspace/worktrees/git-calls.ts";
import { getSessionRecord } from "../../../workspace/worktrees/record.ts";
import type { RecordedSession } from "../change-sets.ts";

export interface SourceRepository {
  /** At the top of the work tree, with the user's settings. In a sandbox's, it runs no filter. */
  git: GitCall;
  /** The git folder that holds the objects. */
  common: string;
}

/** Returns undefined when the session has no repository, or one that its sandbox may not read. */
export async function findSource({
  state,
  owner,
}: RecordedSession): Promise<SourceRepository | undefined> {
  const record = getSessionRecord(state.setup);
  if (record) return { git: await inWorktree(record, owner.env), common: record.common };

  const repository = findTrustedRepository(state.dir, owner);
  if (!repository) return undefined;

  const { root, common } = repository;
  const git = { cwd: root, env: gitEnv(owner.env) };
  if (!owner.sandbox) return { git, common };
  if (!owner.sandbox.policy.mayRead(common)) return undefined;

  const gitDir = await readGit(["rev-parse", "--absolute-git-dir"], git);
  const env = await distrustWorkTree({ gitDir, workTree: root }, owner.env);
  return { git: { cwd: root, env }, common };
}

/** Runs `work`, and turns a failure of git's into a refusal. */
export async function explainGitErrors<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new Refusal("conflict", `The session's work cannot be read: ${error.message}`);
  }
}
