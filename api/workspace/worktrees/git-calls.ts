// How git is run on a worktree of chi's. The git folder is always named, never looked for.
import type { Env } from "../../base/env.ts";
import { distrustWorkTree, type GitCall, GitError, gitEnv, readGit } from "../git.ts";
import { CHECKOUT_TIMEOUT_MS } from "./locks.ts";
import { getGitDir, hasMark, type WorktreeRecord } from "./record.ts";

/** For commands that need only a repository's refs and objects. */
export function inGitDir(gitDir: string, env: Env): GitCall {
  // A submodule's config may name a work tree that is gone, which would stop every command.
  return { cwd: gitDir, env: { ...gitEnv(env), GIT_DIR: gitDir, GIT_WORK_TREE: gitDir } };
}

/** For commands on the worktree's files or, with `place`, on those of a submodule in it. */
export async function inWorktree(
  record: WorktreeRecord,
  userEnv: Env,
  place = { gitDir: getGitDir(record), workTree: record.path },
): Promise<GitCall> {
  const env = hasMark(record, "sandboxed")
    ? await distrustWorkTree(place, userEnv)
    : { ...gitEnv(userEnv), GIT_DIR: place.gitDir, GIT_WORK_TREE: place.workTree };

  return { cwd: place.workTree, env, timeoutMs: CHECKOUT_TIMEOUT_MS };
}

/** As `readGit`, but returns undefined for the exit code 1, by which git says "no". */
export async function askGit(args: readonly string[], call: GitCall): Promise<string | undefined> {
  try {
    return await readGit(args, call);
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return undefined;
    throw error;
  }
}

/** Returns the id of the commit that a revision names, or undefined if it names none. */
export function findCommit(revision: string, call: GitCall): Promise<string | undefined> {
  const commit = `${revision}^{commit}`;
  return askGit(["rev-parse", "--quiet", "--verify", "--end-of-options", commit], call);
}

/** Returns the items of what a command prints with `-z`. */
export async function listGit(args: readonly string[], call: GitCall): Promise<string[]> {
  return (await readGit(args, call)).split("\0").filter(Boolean);
}

export interface Branch {
  commit: string;
  /** The work tree that has it checked out, or empty. */
  usedBy: string;
}

export async function findBranch(name: string, call: GitCall): Promise<Branch | undefined> {
  const ref = `refs/heads/${name}`;
  const format = "--format=%(refname)%00%(objectname)%00%(worktreepath)";
  const [found, commit = "", usedBy = ""] = await listGit(["for-each-ref", format, ref], call);

  return found === ref ? { commit, usedBy } : undefined;
}

/** Returns the path and commit of each submodule in the index. */
export async function listGitlinks(call: GitCall): Promise<{ path: string; commit: string }[]> {
  const entries = await listGit(["ls-files", "--stage", "-z"], call);

  return entries.flatMap((entry) => {
    const [, commit, path] = /^160000 (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    return commit && path ? [{ path, commit }] : [];
  });
}
