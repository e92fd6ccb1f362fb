// Finds what would be lost with a worktree. Ignored files do not count, and neither do stashes
// made outside a sandbox: git keeps those in the repository, where they stay.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { Env } from "../../base/env.ts";
import { type GitCall, GitError, readGit } from "../git.ts";
import { listSubmoduleGitDirs } from "../repository.ts";
import {
  findBranch,
  findCommit,
  inGitDir,
  inWorktree,
  listGit,
  listGitlinks,
} from "./git-calls.ts";
import { hasPrivateGit, readSyncState } from "./private-git/layout.ts";
import { readPrivateRefs, UNFINISHED } from "./private-git/read-refs.ts";
import { getGitDir, type WorktreeRecord } from "./record.ts";
import { type Checkout, findOwnSubmodule } from "./submodules.ts";

const MAX_NAMED_FILES = 5;

/** Returns a few words on each kind of work that is nowhere else. What cannot be checked counts. */
export async function findUnsavedWork(record: WorktreeRecord, env: Env): Promise<string[]> {
  const gitDir = getGitDir(record);
  const hasFiles = existsSync(record.path);
  if (hasFiles && !existsSync(gitDir)) return [`files that have lost their repository, ${gitDir}`];
  if (!existsSync(record.common)) return [];

  try {
    const files = hasFiles ? await listChangedFiles(record, env) : [];
    const isUnfinished = UNFINISHED.some((name) => existsSync(join(gitDir, name)));

    return [
      ...(files.length > 0 ? [`uncommitted changes to ${formatNames(files)}`] : []),
      ...(await describeUnsavedCommits(record, env)),
      ...(await describeSubmoduleCommits(record, env)),
      ...(hasPrivateGit(record) ? await describeSandboxedWork(record, env) : []),
      ...(isUnfinished ? ["an unfinished rebase or merge"] : []),
    ];
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return [`files that could not be checked (${error.message})`];
  }
}

function formatNames(names: string[]): string {
  const shown = names.slice(0, MAX_NAMED_FILES).join(", ");
  const rest = names.length - MAX_NAMED_FILES;
  return rest > 0 ? `${shown} and ${rest} more` : shown;
}

/** Staged, unstaged and untracked files, those of submodules too, from the top of the worktree. */
async function listChangedFiles(
  record: WorktreeRecord,
  env: Env,
  checkout: Checkout = { gitDir: getGitDir(record), workTree: record.path },
): Promise<string[]> {
  const git = await inWorktree(record, env, checkout);
  const getName = (path: string): string => relative(record.path, join(checkout.workTree, path));

  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=normal"];
  const changed = (await listGit(["status", ...flags], git)).map((entry) => entry.slice(3));
  const files = [...changed, ...(await listHiddenChanges(git))].map(getName);

  for (const { path } of await listGitlinks(git)) {
    const folder = join(checkout.workTree, path);
    const submodule = findOwnSubmodule(record, folder);

    if (submodule) files.push(...(await listChangedFiles(record, env, submodule)));
    else if (hasEntries(folder)) files.push(getName(path));
  }
  return [...new Set(files)];
}

/** Changed files that `git status` has been told not to look at. */
async function listHiddenChanges(git: GitCall): Promise<string[]> {
  const changed: string[] = [];

  for (const entry of await listGit(["ls-files", "-v", "--stage", "-z"], git)) {
    const [, id, path] = /^[a-zS] 100\d+ (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (!path || !lstatSync(join(git.cwd, path), { throwIfNoEntry: false })?.isFile()) continue;

    if ((await readGit(["hash-object", "--", path], git)) !== id) changed.push(path);
  }
  return changed;
}

function hasEntries(folder: string): boolean {
  const isFolder = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return isFolder && readdirSync(folder).length > 0;
}

async function describeUnsavedCommits(record: WorktreeRecord, env: Env): Promise<string[]> {
  const gitDir = getGitDir(record);
  const branch = await findBranch(record.branch, inGitDir(record.common, env));
  const head = existsSync(gitDir) ? await findCommit("HEAD", inGitDir(gitDir, env)) : undefined;

  const tips = [branch?.commit, head].filter((commit) => commit !== undefined);
  const count = await countUnsavedCommits(record, tips, env);
  if (count === 0) return [];

  const place = head === undefined || head === branch?.commit ? record.branch : "its HEAD";
  return [`${count === 1 ? "1 commit" : `${count} commits`} that only ${place} has`];
}

/** Counts the commits under `tips` that no ref would have once the worktree's branch is gone. */
export async function countUnsavedCommits(
  { common, branch, ownsBranch }: WorktreeRecord,
  tips: string[],
  env: Env,
): Promise<number> {
  const doomed = ownsBranch ? [`--exclude=refs/heads/${branch}`] : [];
  const kept = ["--exclude=refs/stash", ...doomed, "--glob=refs/*"];

  const args = ["rev-list", "--count", ...tips, "--not", ...kept];
  return tips.length === 0 ? 0 : Number(await readGit(args, inGitDir(common, env)));
}

/** The refs, stashes included, that a sandbox made or moved, and whose commits only it has. */
async function describeSandboxedWork(record: WorktreeRecord, env: Env): Promise<string[]> {
  const { refs, isUnfinished } = await readPrivateRefs(record);
  const { agreed, given } = readSyncState(record);
  const known = new Set([agreed, ...Object.values(given)]);

  const names: string[] = [];
  for (const [name, id] of refs) {
    if (known.has(id)) continue;

    const isOutside = (await findCommit(id, inGitDir(record.common, env))) !== undefined;
    if (!isOutside || (await countUnsavedCommits(record, [id], env)) > 0) names.push(name);
  }

  return [
    ...(names.length > 0 ? [`commits that only the sandbox has, on ${formatNames(names)}`] : []),
    ...(isUnfinished ? ["an unfinished rebase or merge in the sandbox"] : []),
  ];
}

/** A worktree's submodules are repositories of its own, so their commits and stashes go with it. */
async function describeSubmoduleCommits(record: WorktreeRecord, env: Env): Promise<string[]> {
  const modules = join(getGitDir(record), "modules");
  const found: string[] = [];

  for (const gitDir of listSubmoduleGitDirs(getGitDir(record))) {
    const name = relative(modules, gitDir);
    const args = ["rev-list", "--exclude=refs/tags/*", "--all", "--not", "--remotes"];
    const unpushed = await readGit(args, inGitDir(gitDir, env));

    if (unpushed && !(await hasCommits(join(record.common, "modules", name), unpushed, env))) {
      found.push(`commits or stashes in the submodule ${name}`);
    }
  }
  return found;
}

/** Whether the refs of another repository reach all of these commits, given one a line. */
async function hasCommits(gitDir: string, commits: string, env: Env): Promise<boolean> {
  if (!existsSync(gitDir)) return false;

  const git = { ...inGitDir(gitDir, env), input: Buffer.from(`${commits}\n`) };
  if ((await readGit(["cat-file", "--batch-check"], git)).includes("missing")) return false;
  return (await readGit(["rev-list", "-1", "--stdin", "--not", "--all"], git)) === "";
}
