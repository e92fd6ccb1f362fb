// Which branch a new worktree gets, and where that branch starts.
import { Refusal } from "../../contract/refusal.ts";
import { type GitCall, ignoreGitError } from "../git.ts";
import { askGit, findBranch, findCommit } from "./git-calls.ts";

export interface BranchRequest {
  sessionId: string;
  branch?: string;
  base?: string;
  /** Where a new branch starts when no `base` is given. */
  defaultBase?: string;
  sandboxed: boolean;
}

export interface BranchPlan {
  branch: string;
  /** The id of the commit to check out. */
  commit: string;
  isNew: boolean;
}

/** Changes nothing. Throws a `Refusal` for a branch or a base that cannot be used. */
export async function planBranch(request: BranchRequest, git: GitCall): Promise<BranchPlan> {
  const { base, defaultBase = "HEAD", sandboxed } = request;
  const branch = request.branch ?? (await findFreeName(request.sessionId, git));
  await checkBranchName(branch, git);

  const existing = await findBranch(branch, git);
  if (!existing)
    return { branch, commit: await resolveBase(base ?? defaultBase, git), isNew: true };

  const advice = `Name a new branch. To start it from ${branch}, give that as the base.`;
  if (existing.usedBy) {
    const detail = `The branch ${branch} is in use: ${existing.usedBy} has it checked out.`;
    throw new Refusal("conflict", `${detail} ${advice}`, { reason: "branch_in_use" });
  }
  if (base !== undefined || sandboxed) {
    const cause = sandboxed ? "a sandbox may not change it" : `it cannot start from ${base}`;
    const detail = `The branch ${branch} exists already, so ${cause}. ${advice}`;
    throw new Refusal("conflict", detail, { reason: "branch_exists" });
  }
  return { branch, commit: existing.commit, isNew: false };
}

async function findFreeName(sessionId: string, git: GitCall): Promise<string> {
  // git cannot have both a branch `chi` and branches under `chi/`.
  const prefix = (await findBranch("chi", git)) ? "chi-" : "chi/";
  const first = prefix + sessionId.slice(0, 8);

  let name = first;
  for (let number = 2; await findBranch(name, git); number++) name = `${first}-${number}`;
  return name;
}

async function checkBranchName(name: string, git: GitCall): Promise<void> {
  const isUsable = !/^(-|refs\/|HEAD$|@$)/.test(name) && !name.includes("\0");
  const args = ["check-ref-format", `refs/heads/${name}`];
  if (isUsable && (await askGit(args, git)) !== undefined) return;

  throw new Refusal(
    "invalid_request",
    `${JSON.stringify(name)} cannot be a branch's name. Give one such as fix/login.`,
  );
}

async function resolveBase(base: string, git: GitCall): Promise<string> {
  // For some revisions that name nothing, such as `@{upstream}`, git fails instead of saying no.
  const commit = base.includes("\0")
    ? undefined
    : await findCommit(base, git).catch(ignoreGitError);
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;

  throw new Refusal(
    "invalid_request",
    `The base ${JSON.stringify(base)} names no commit in the repository. ` +
      "Give a branch, a tag or a commit that the server's machine has.",
  );
}
