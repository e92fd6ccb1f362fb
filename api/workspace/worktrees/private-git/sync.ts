// Brings the session's branch out of a sandbox, and the user's refs into it.
import { join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { formatShellCommand } from "../../../base/shell-command.ts";
import { replaceFile } from "../../../store/durable.ts";
import { GitError, runGit } from "../../git.ts";
import { askGit, findBranch, inGitDir } from "../git-calls.ts";
import { withRepositoryLock, withWorktreeLock } from "../locks.ts";
import { getGitDir, type WorktreeRecord } from "../record.ts";
import { listUserRefs, shareSettings } from "./create.ts";
import { BUNDLE_NAME, checkConnected, importBundle, inUserRepository } from "./import-bundle.ts";
import {
  getBranchRef,
  getSharedFolder,
  type Refs,
  readSyncState,
  saveSyncState,
} from "./layout.ts";
import { type PrivateRefs, readPrivateRefs } from "./read-refs.ts";
import { resetRealIndex } from "./real-index.ts";

/** Where the sandbox finds its branch as the user has it, while the two differ. */
const OUTSIDE_REF = "refs/remotes/outside/HEAD";
const MAX_KNOWN_COMMITS = 200;

export interface SyncContext {
  record: WorktreeRecord;
  env: Env;
  /** Runs a shell script in the sandbox, and throws if it fails. Its work is not trusted. */
  runInside(script: string): Promise<void>;
}

export interface SyncResult {
  /** The last commit of the session's branch that both sides have had. */
  commit: string;
  /** Why some commits stay in the sandbox, and what to do about it. */
  problem?: string;
}

/**
 * Whichever side has moved the session's branch, the other follows. If both have, neither is
 * overwritten. Of the user's repository, only that branch, its index and new objects ever change.
 */
export function syncPrivateGit(context: SyncContext): Promise<SyncResult> {
  const { record, env } = context;
  const ref = getBranchRef(record);

  return withWorktreeLock(record, async () => {
    const [userRefs, inside] = await Promise.all([
      listUserRefs(record, env),
      readPrivateRefs(record),
      shareSettings(record, env),
    ]);
    const { [ref]: outside, ...others } = userRefs;
    const tip = inside.refs.get(ref);
    const { agreed } = readSyncState(record);

    let problem = describeStrayHead(record, inside);
    let isApart = false;
    if (tip !== undefined && tip !== agreed) {
      const refusal = await takeBranch(context, { tip, outside, agreed });
      isApart = refusal !== undefined;
      problem = refusal ?? problem;
    } else if (outside !== undefined && outside !== tip && !inside.isUnfinished) {
      await giveBranch(context, outside, inside);
    }

    await giveRefs(context, isApart && outside ? { ...others, [OUTSIDE_REF]: outside } : others);
    return { commit: readSyncState(record).agreed, problem };
  });
}

function describeStrayHead(record: WorktreeRecord, inside: PrivateRefs): string | undefined {
  if (inside.current === getBranchRef(record) || inside.isUnfinished) return undefined;

  const { branch } = record;
  return `HEAD is not on ${branch}, and commits on any other branch stay in the sandbox.`;
}

/** Moves the user's side of the branch to `tip`. Returns the reason if it may not be moved. */
async function takeBranch(
  context: SyncContext,
  { tip, outside, agreed }: { tip: string; outside?: string; agreed: string },
): Promise<string | undefined> {
  const { record, env } = context;
  const { branch, path } = record;
  const git = inUserRepository(record, env);

  const usedBy = await withRepositoryLock(record, async () => {
    return (await findBranch(branch, git))?.usedBy;
  });
  if (usedBy && usedBy !== path) {
    return `New commits stay in the sandbox while ${usedBy} has ${branch} checked out.`;
  }

  if (!(await hasCommit(context, tip))) await fetchCommit(context, tip, agreed);

  if (outside !== undefined && outside !== agreed) {
    const contains = await askGit(["merge-base", "--is-ancestor", outside, tip], git);
    if (contains === undefined) {
      return (
        `${branch} has also changed outside the sandbox, so the new commits stay inside. ` +
        "`git rebase outside` there brings the two together."
      );
    }
  }

  const reason = ["-m", "chi: commits from the sandbox"];
  await runGit(
    ["update-ref", "--no-deref", ...reason, getBranchRef(record), tip, outside ?? ""],
    git,
  );
  if (await isCheckedOut(record, env)) await resetRealIndex(record, tip, env);

  await saveSyncState(record, { ...readSyncState(record), agreed: tip });
  return undefined;
}

/** After `git reset`, the branch may be at a commit that needs no bundle, and can have none. */
async function hasCommit({ record, env }: SyncContext, commit: string): Promise<boolean> {
  try {
    await checkConnected(commit, inUserRepository(record, env));
    return true;
  } catch (error) {
    if (error instanceof GitError) return false;
    throw error;
  }
}

async function fetchCommit(context: SyncContext, tip: string, agreed: string): Promise<void> {
  const { record, env, runInside } = context;
  const bundle = quote(join(getGitDir(record), BUNDLE_NAME));

  const branches = Object.entries(readSyncState(record).given).filter(([name]) => {
    return !name.startsWith("refs/tags/");
  });
  const known = [...new Set([agreed, ...branches.map(([, id]) => id)])].slice(0, MAX_KNOWN_COMMITS);

  const revisions = `--ignore-missing ${quote(getBranchRef(record))} --not ${known.join(" ")}`;
  await runInside(`rm -f ${bundle}.lock && git bundle create --quiet ${bundle} ${revisions}`);
  await importBundle(record, tip, env);
}

async function isCheckedOut(record: WorktreeRecord, env: Env): Promise<boolean> {
  const head = await askGit(["symbolic-ref", "--quiet", "HEAD"], inGitDir(getGitDir(record), env));
  return head === getBranchRef(record);
}

/** The user has committed in the worktree, so its files are already as they should be. */
async function giveBranch(
  { record, runInside }: SyncContext,
  commit: string,
  inside: PrivateRefs,
): Promise<void> {
  const ref = getBranchRef(record);
  const steps = [`git update-ref ${quote(ref)} ${commit} ${quote(inside.refs.get(ref) ?? "")}`];
  if (inside.current === ref) steps.push("git reset --quiet");

  await runInside(steps.join(" && "));
  await saveSyncState(record, { ...readSyncState(record), agreed: commit });
}

/** Only what has changed is given, so a branch that the session moved for itself stays there. */
async function giveRefs({ record, runInside }: SyncContext, refs: Refs): Promise<void> {
  const state = readSyncState(record);
  const removed = Object.keys(state.given).filter((name) => !(name in refs));
  const changed = Object.entries(refs).filter(([name, id]) => state.given[name] !== id);

  // In two batches, because `a` must be gone before `a/b` can be made.
  const batches = [
    removed.map((name) => `delete ${name}\n`),
    changed.map(([name, id]) => `update ${name} ${id}\n`),
  ].filter((batch) => batch.length > 0);
  if (batches.length === 0) return;

  const file = join(getSharedFolder(record), "updates");
  for (const batch of batches) {
    replaceFile(file, batch.join(""), { sync: false });
    await runInside(`git update-ref --no-deref --stdin < ${quote(file)}`);
  }
  await saveSyncState(record, { ...state, given: refs });
}

function quote(word: string): string {
  return formatShellCommand([word]);
}
