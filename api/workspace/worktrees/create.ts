// Makes a worktree. Its record is written first and marked `ready` last, so whatever a kill leaves
// in between is known to be chi's, and to hold nobody's work.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Env } from "../../base/env.ts";
import type { Paths } from "../../config/paths.ts";
import { Refusal } from "../../contract/refusal.ts";
import { storageError } from "../../store/durable.ts";
import { GitError, runGit } from "../git.ts";
import { type BranchPlan, type BranchRequest, planBranch } from "./branch.ts";
import { inWorktree } from "./git-calls.ts";
import { copyIncludedFiles } from "./include.ts";
import { markProcesses } from "./leftovers.ts";
import { withRepositoryLock } from "./locks.ts";
import { createPrivateGit } from "./private-git/create.ts";
import {
  getRecordFolder,
  getWorktreesFolder,
  saveRecord,
  setMark,
  type WorktreeRecord,
} from "./record.ts";
import { removeWorktree } from "./remove.ts";
import type { WorktreeSource } from "./source.ts";
import { copySubmodules } from "./submodules.ts";

export interface WorktreePlan extends BranchRequest {
  source: WorktreeSource;
  setup?: string;
  /** The commit that the session's work is measured from, if not the one that is checked out. */
  measureFrom?: string;
  /** Changes the files once they are checked out, as a fork does. */
  changeFiles?(record: WorktreeRecord): Promise<void>;
}

export interface CreatedWorktree {
  record: WorktreeRecord;
  /** The session's folder in it. */
  dir: string;
  warnings: string[];
}

/** Makes a worktree whole, or throws and leaves nothing. The caller holds the worktree's lock. */
export async function createWorktree(
  plan: WorktreePlan,
  paths: Paths,
  userEnv: Env,
): Promise<CreatedWorktree> {
  const owner = { stateDir: paths.state, sessionId: plan.sessionId };
  const env = markProcesses(userEnv, owner);
  let record: WorktreeRecord | undefined;

  try {
    const added = await withRepositoryLock(owner, async () => {
      const branch = await planBranch(plan, plan.source.git);
      record = createRecord(plan, branch, paths);
      await addEmptyWorktree(record, branch, plan);
      return record;
    });

    return await fillWorktree(added, plan, env);
  } catch (error) {
    if (record) await removeWorktree(record, env);
    throw explainFailure(error, plan.source);
  }
}

function createRecord(plan: WorktreePlan, branch: BranchPlan, paths: Paths): WorktreeRecord {
  mkdirSync(getWorktreesFolder(paths), { recursive: true, mode: 0o700 });

  return {
    path: findFreePath(plan, getWorktreesFolder(paths)),
    branch: branch.branch,
    base: plan.measureFrom ?? branch.commit,
    repository: plan.source.repository,
    common: plan.source.common,
    sessionId: plan.sessionId,
    stateDir: paths.state,
    ownsBranch: branch.isNew,
    setup: plan.setup,
  };
}

/** The name is one that git takes unchanged for its own folder, which `getGitDir` relies on. */
function findFreePath({ source, sessionId }: WorktreePlan, folder: string): string {
  const words = basename(source.repository).match(/\w+/g) ?? ["repository"];
  const first = join(folder, `${words.join("-").slice(0, 40)}-${sessionId.slice(0, 8)}`);

  for (let number = 1; ; number++) {
    const path = number === 1 ? first : `${first}-${number}`;
    const gitDir = join(source.common, "worktrees", basename(path));

    const isTaken = [path, getRecordFolder({ path }), gitDir].some((it) => existsSync(it));
    if (!isTaken) return path;
  }
}

async function addEmptyWorktree(
  record: WorktreeRecord,
  { branch, commit, isNew }: BranchPlan,
  { source, sandboxed }: WorktreePlan,
): Promise<void> {
  await saveRecord(record);
  if (sandboxed) await setMark(record, "sandboxed");

  const git = { ...source.git, env: markProcesses(source.git.env, record) };
  const target = isNew ? ["-b", branch, record.path, commit] : [record.path, branch];
  await runGit(["worktree", "add", "--quiet", "--no-checkout", ...target], git);
}

async function fillWorktree(
  record: WorktreeRecord,
  { source, changeFiles, sandboxed }: WorktreePlan,
  env: Env,
): Promise<CreatedWorktree> {
  await runGit(["read-tree", "--reset", "-u", "HEAD"], await inWorktree(record, env));

  const warnings = await copySubmodules(record, source.copyFrom, env);
  await changeFiles?.(record);
  warnings.push(...(await copyIncludedFiles(record, source.copyFrom, env)));

  const dir = join(record.path, source.subfolder);
  if (!existsSync(dir)) {
    warnings.push(`${source.subfolder} is not in the worktree's commit, so it starts empty.`);
  }
  makeSessionFolder(dir);

  if (sandboxed) await createPrivateGit(record, env);
  await setMark(record, "ready");
  return { record, dir, warnings };
}

/** In the commit that was checked out, the folder or one above it may be a link to anywhere. */
function makeSessionFolder(dir: string): void {
  let existing = dir;
  while (!existsSync(existing)) existing = dirname(existing);

  if (realpathSync.native(existing) !== existing) {
    const detail = `${basename(existing)} is a link in the worktree's commit, and not a folder.`;
    throw new Refusal("bad_dir", `${detail} Start the session at the top of the repository.`);
  }
  mkdirSync(dir, { recursive: true });
}

function explainFailure(error: unknown, { repository }: WorktreeSource): unknown {
  if (!(error instanceof GitError)) return storageError(error);

  const code = error.stderr.includes("No space left on device") ? "storage_full" : "bad_dir";
  return new Refusal(
    code,
    `git could not make a worktree of ${repository}: ${error.stderr.trim()}`,
  );
}
