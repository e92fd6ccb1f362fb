// Fetches a session's commits into this repository, and moves a branch to them if that is safe.
import { join } from "node:path";
import type { Session } from "chi-sdk";
import { withScratchFolder } from "../io/scratch-folder.ts";
import { saveDownload } from "../io/streamed-file.ts";
import type { LocalGit } from "./local-git.ts";

/** With ids of 64 digits, these still fit the 16 KiB of a request's head. */
const MAX_HAVES = 150;
const NEWEST_OF_EACH_KIND = 40;
const SAMPLED_HISTORY = 50_000;

/** What became of the branch. In the last two cases it was left as it is. */
export type BranchResult = "created" | "updated" | "up_to_date" | "checked_out" | "diverged";

/**
 * The ref that holds what was last pulled from a session. Its reflog holds what was pulled before,
 * which is how those commits are told from a branch's own.
 */
export function getPulledRef(session: Session): string {
  return `refs/chi/${session.id}`;
}

/** Returns commits of this repository that the server is likely to know too. */
export async function listHaves(git: LocalGit, session: Session): Promise<string[]> {
  const newest = `--max-count=${NEWEST_OF_EACH_KIND}`;
  const haves = await git.lines([
    "rev-list",
    newest,
    "--ignore-missing",
    getPulledRef(session),
    "--",
  ]);

  const base = session.worktree?.base;
  if (base && (await isOnSomeRef(git, base))) haves.push(base);

  // To have a commit means to have its history, and a shallow clone cannot promise that.
  if ((await git.read(["rev-parse", "--is-shallow-repository"])) === "true" && haves.length > 0) {
    return haves;
  }

  const format = "--format=%(objectname)";
  const count = `--count=${NEWEST_OF_EACH_KIND}`;
  const branches = ["refs/heads", "refs/remotes"];
  haves.push(
    ...(await git.lines(["for-each-ref", format, count, "--sort=-committerdate", ...branches])),
  );

  const history = await git.lines(["rev-list", `--max-count=${SAMPLED_HISTORY}`, "--all"]);
  haves.push(...sampleThinly(history));
  return [...new Set(haves)].slice(0, MAX_HAVES);
}

async function isOnSomeRef(git: LocalGit, commit: string): Promise<boolean> {
  if (!/^[0-9a-f]+$/.test(commit) || !(await findCommit(git, commit))) return false;
  return (await git.read(["for-each-ref", "--count=1", `--contains=${commit}`])) !== "";
}

/** Takes each of the newest commits, and ever fewer of the older ones. */
function sampleThinly(history: string[]): string[] {
  const sample: string[] = [];
  for (let index = 0; index < history.length; index = Math.floor(index * 1.2) + 1) {
    sample.push(...history.slice(index, index + 1));
  }
  return sample;
}

/** Stores a bundle's commits under `ref`, and returns the newest. */
export function fetchBundle(
  git: LocalGit,
  bundle: AsyncIterable<Uint8Array>,
  ref: string,
): Promise<string> {
  return withScratchFolder(async (scratch) => {
    const file = join(scratch, "work.bundle");
    await saveDownload(file, bundle);

    const commit = await unbundle(git, file);
    await git.run(["rev-list", "--quiet", "--objects", commit, "--not", "--all"]);
    await git.run(["update-ref", "--create-reflog", "-m", "chi sessions pull", ref, commit]);
    return commit;
  });
}

/** Stores a bundle's objects, makes none of its refs, and returns the commit that is its HEAD. */
export async function unbundle(git: LocalGit, file: string): Promise<string> {
  const refs = await git.read(["bundle", "unbundle", file]);

  const commit = /^([0-9a-f]+) HEAD$/m.exec(refs)?.[1];
  if (!commit) throw new Error("The server's bundle has no HEAD.");
  return commit;
}

/** Points a branch at the pulled commit, unless that would lose a commit or change a work tree. */
export async function moveBranch(
  git: LocalGit,
  branch: string,
  commit: string,
  pulledRef: string,
): Promise<BranchResult> {
  const ref = `refs/heads/${branch}`;
  const old = await findCommit(git, ref);
  if (old === commit) return "up_to_date";

  if (old) {
    const pulled = await git.lines([
      "rev-list",
      "--walk-reflogs",
      "--max-count=1000",
      pulledRef,
      "--",
    ]);
    const own = await git.lines([
      "rev-list",
      "--max-count=1",
      old,
      "--not",
      commit,
      ...pulled,
      "--",
    ]);
    const holdsAll = (await git.ask(["merge-base", "--is-ancestor", commit, old])) !== undefined;
    if (own.length > 0) return holdsAll ? "up_to_date" : "diverged";
  }
  if (await isCheckedOut(git, branch)) return "checked_out";

  // With the old value, this fails if the branch has moved since it was looked at.
  await git.run(["update-ref", "--no-deref", "-m", "chi sessions pull", ref, commit, old ?? ""]);
  return old ? "updated" : "created";
}

/** Whether a work tree is on a branch, even one that has no commit yet. */
async function isCheckedOut(git: LocalGit, branch: string): Promise<boolean> {
  return (await describeWorktrees(git)).includes(`branch refs/heads/${branch}`);
}

/** Whether the folder is one of this repository's worktrees. */
export async function hasWorktree(git: LocalGit, path: string): Promise<boolean> {
  return (await describeWorktrees(git)).includes(`worktree ${path}`);
}

function describeWorktrees(git: LocalGit): Promise<string[]> {
  return git.lines(["worktree", "list", "--porcelain"]);
}

/** Returns a branch that rules this name out, as `fix` and `fix/login` do each other. */
export async function findClashingBranch(git: LocalGit, name: string): Promise<string | undefined> {
  const branches = await git.lines(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]);
  return branches.find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
}

export async function isBranchName(git: LocalGit, name: string): Promise<boolean> {
  if (/^(-|refs\/|HEAD$|@$)/.test(name)) return false;
  return (await git.ask(["check-ref-format", `refs/heads/${name}`])) !== undefined;
}

function findCommit(git: LocalGit, revision: string): Promise<string | undefined> {
  return git.ask(["rev-parse", "--quiet", "--verify", `${revision}^{commit}`]);
}
