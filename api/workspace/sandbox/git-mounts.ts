// What a sandbox sees of git. The user's `.git` is never writable: its hooks and config name
// commands that the next git outside the sandbox would run.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { SessionSetup } from "../../contract/sessions.ts";
import { isWithin } from "../folder.ts";
import { findRepository, type Repo } from "../repository.ts";
import { getPrivateGitMounts } from "../worktrees/private-git/mounts.ts";
import { getSessionRecord } from "../worktrees/record.ts";
import { getConfigMasks } from "./git-config-masks.ts";
import type { Mount } from "./policy.ts";

export interface GitMountOptions {
  dir: string;
  home: string;
  sessionDir: string;
  setup: SessionSetup;
}

/**
 * The mounts that let git read the session's repository and change none of it. They include
 * `dir/.git` even where there is none, so that the sandbox cannot make one.
 */
export function getGitMounts({ dir, home, sessionDir, setup }: GitMountOptions): Mount[] {
  const ownDotGit = readOnly(join(dir, ".git"));

  const record = getSessionRecord(setup);
  if (record) {
    const access = setup.sandbox === "workspace" ? "write" : "read";
    return [...getPrivateGitMounts(record, dir, access), ownDotGit];
  }

  // A repository that holds the home folder, as one of dotfiles does, stays out of sight.
  const repository = findRepository(dir);
  if (!repository || isWithin(home, repository.root)) return [ownDotGit];

  const { root, common } = repository;
  const mounts = [ownDotGit];
  if (root !== dir) mounts.push(readOnly(root), readOnly(join(root, ".git")));

  const isMainCheckout = common === join(root, ".git");
  if (isMainCheckout) mounts.push({ path: join(common, "worktrees"), access: "none" });
  else if (ownsCheckout(repository)) mounts.push(readOnly(common));
  else return mounts;

  return [...mounts, ...getConfigMasks(common, sessionDir)];
}

function readOnly(path: string): Mount {
  return { path, access: "read" };
}

/**
 * Whether the git folder that a `.git` file points to also points back. An earlier sandbox could
 * have written that file, to have a folder of its choice mounted.
 */
export function ownsCheckout({ root, common }: Repo): boolean {
  const dotGit = join(root, ".git");
  const target = /^gitdir:\s*(.+)/.exec(readText(dotGit))?.[1];
  if (target === undefined) return false;

  const gitDir = resolve(root, target);
  const isWorktree = dirname(gitDir) === join(common, "worktrees");
  if (isWorktree) {
    const pointsBack = resolve(gitDir, readText(join(gitDir, "gitdir"))) === dotGit;
    return pointsBack && existsSync(join(common, "objects"));
  }

  const submoduleRoot = /^\s*worktree = (.+)$/m.exec(readText(join(common, "config")))?.[1];
  return submoduleRoot !== undefined && resolve(common, submoduleRoot) === root;
}

function readText(path: string): string {
  const isFile = existsSync(path) && statSync(path).isFile();
  return isFile ? readFileSync(path, "utf8").trim() : "";
}
