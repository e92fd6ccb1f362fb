// The checkout that a new worktree is made from.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { hasErrorCode } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import { readIfPresent } from "../../store/durable.ts";
import { type GitCall, GitError, gitEnv, readGit } from "../git.ts";
import { findRepository, type Repo } from "../repository.ts";
import { askGit, findCommit, inGitDir } from "./git-calls.ts";
import { getGitDir, hasMark, type WorktreeRecord } from "./record.ts";

export interface WorktreeSource {
  /** The top of the user's own checkout. */
  repository: string;
  common: string;
  /** The checkout that ignored files and submodules are copied from. */
  copyFrom: string;
  /** The session's folder, from the top of the work tree. */
  subfolder: string;
  /** Runs git where `HEAD` means what it does in the session's folder. */
  git: GitCall;
}

/** Describes the user's checkout around `dir`. Throws `bad_dir` if it can have no worktree. */
export async function findSource(dir: string, env: Env): Promise<WorktreeSource> {
  const repo = findRepository(dir);
  if (!repo) {
    throw new Refusal(
      "bad_dir",
      `${dir} is not in a git repository, so it can have no worktree. ` +
        "Run `git init` and commit there, or start the session without a worktree.",
      { reason: "no_repository" },
    );
  }

  const { root, common } = repo;
  const subfolder = relative(root, dir);
  if (subfolder.split("/").includes(".git")) {
    const detail = `${dir} is git's own folder, which a worktree does not have.`;
    throw new Refusal("bad_dir", `${detail} Start the session in ${root}.`);
  }

  const git = { cwd: root, env: gitEnv(env) };
  await checkHasCommit(repo, git);

  return { repository: root, common, copyFrom: root, subfolder, git };
}

/** As `findSource`, for a folder in a worktree that chi made. */
export function getRecordedSource(dir: string, record: WorktreeRecord, env: Env): WorktreeSource {
  const { path, repository, common } = record;
  const gitDir = getGitDir(record);
  if (!existsSync(gitDir)) {
    throw new Refusal("bad_dir", `${path} has lost its repository: ${gitDir} does not exist.`);
  }

  const copyFrom = hasMark(record, "sandboxed") ? repository : path;
  const subfolder = relative(path, dir);
  return { repository, common, copyFrom, subfolder, git: inGitDir(gitDir, env) };
}

async function checkHasCommit({ root }: Repo, git: GitCall): Promise<void> {
  try {
    if (await findCommit("HEAD", git)) return;
    if (await readGit(["for-each-ref", "--count=1", "refs/heads"], git)) return;
  } catch (error) {
    if (hasErrorCode(error, "ENOENT")) {
      throw new Refusal("bad_dir", "A worktree needs git. Install it on the server's machine.");
    }
    if (!(error instanceof GitError)) throw error;
    throw new Refusal("bad_dir", `git cannot use the repository ${root}: ${error.stderr.trim()}`);
  }

  throw new Refusal(
    "bad_dir",
    `The repository ${root} has no commit yet, so it can have no worktree. ` +
      "Commit something first, or start the session without a worktree.",
    { reason: "no_commit" },
  );
}

/**
 * Throws unless the git folder knows the checkout as its own. An earlier sandbox may have left a
 * `.git` that points at some other repository, to have chi hand that one to the next sandbox.
 */
export async function checkOwnsGitFolder(source: WorktreeSource): Promise<void> {
  const { repository, common, git } = source;
  const dotGit = join(repository, ".git");
  checkOwnsObjects(source);
  if (common === dotGit) return;

  const gitDir = await readGit(["rev-parse", "--absolute-git-dir"], git);
  if (gitDir === common) {
    const workTree = await askGit(["config", "--local", "core.worktree"], git);
    if (workTree && resolve(common, workTree) === repository) return;
  } else if (resolve(gitDir, "..") === join(common, "worktrees")) {
    const backLink = readIfPresent(join(gitDir, "gitdir"))?.trim();
    if (backLink && resolve(gitDir, backLink) === dotGit) return;
  }

  throw new Refusal(
    "bad_dir",
    `${dotGit} points at ${common}, which does not name this checkout, so a sandbox is not given ` +
      "a worktree of it. Start the session in the repository's own checkout.",
  );
}

/** A sandbox is shown one folder of objects, and no other that the repository may name. */
function checkOwnsObjects({ repository, common }: WorktreeSource): void {
  const objects = join(common, "objects");
  const isBorrowing =
    realpathSync.native(objects) !== objects ||
    existsSync(join(objects, "info/alternates")) ||
    readdirSync(objects, { withFileTypes: true }).some((entry) => entry.isSymbolicLink());
  if (!isBorrowing) return;

  throw new Refusal(
    "bad_dir",
    `${repository} borrows git objects from another folder, which a sandbox may not read. ` +
      "Start the session in a clone that has its own, as `git clone --no-local` makes.",
  );
}
