// Gives a worktree the submodules that its checkout has. They are cloned from that checkout, so
// nothing is fetched and no URL in `.gitmodules` is trusted.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Env } from "../../base/env.ts";
import { isWithin } from "../folder.ts";
import { type GitCall, gitEnv, runGit } from "../git.ts";
import { findRepository } from "../repository.ts";
import { askGit, findCommit, inGitDir, inWorktree, listGit, listGitlinks } from "./git-calls.ts";
import { CHECKOUT_TIMEOUT_MS } from "./locks.ts";
import { getGitDir, hasMark, type WorktreeRecord } from "./record.ts";

/** A work tree and its git folder. */
export interface Checkout {
  gitDir: string;
  workTree: string;
}

/** Copies them at any depth. Returns a warning for each one that had to stay empty. */
export async function copySubmodules(
  record: WorktreeRecord,
  from: string,
  env: Env,
  parent: Checkout = { gitDir: getGitDir(record), workTree: record.path },
): Promise<string[]> {
  if (!existsSync(join(parent.workTree, ".gitmodules"))) return [];

  const git = await inWorktree(record, env, parent);
  const names = await readSubmoduleNames(git);
  const warnings: string[] = [];

  for (const { path, commit } of await listGitlinks(git)) {
    const name = names.get(path);
    const original = findOriginal(record, join(from, path));
    if (!name || !original) continue;

    const workTree = join(parent.workTree, path);
    if (!(await findCommit(commit, inGitDir(original, env)))) {
      warnings.push(
        `The submodule ${relative(record.path, workTree)} is empty, because this machine lacks ` +
          "its commit. `git submodule update --init` fetches it.",
      );
      continue;
    }

    const copy = { gitDir: join(parent.gitDir, "modules", name), workTree };
    await cloneSubmodule(record, { original, copy, commit }, env);
    warnings.push(...(await copySubmodules(record, join(from, path), env, copy)));
  }
  return warnings;
}

/** Returns each submodule's name by its path, less any name that would leave `modules/`. */
async function readSubmoduleNames(git: GitCall): Promise<Map<string, string>> {
  const blob = ["--blob", "HEAD:.gitmodules", "--no-includes"];
  const entries = await listGit(["config", ...blob, "--list", "-z"], git);
  const names = new Map<string, string>();

  for (const entry of entries) {
    const [, name, path] = /^submodule\.(.+)\.path\n(.*)$/s.exec(entry) ?? [];
    if (name && path && !name.split("/").includes("..")) names.set(path, name);
  }
  return names;
}

/** Returns the git folder of the submodule at `folder`, if the user has checked it out. */
function findOriginal(record: WorktreeRecord, folder: string): string | undefined {
  const repo = existsSync(folder) ? findRepository(folder) : undefined;
  if (repo?.root !== folder) return undefined;

  // A sandbox is given only what is part of the repository, whatever its commits name.
  if (hasMark(record, "sandboxed") && !isWithin(repo.common, record.common)) return undefined;
  return repo.common;
}

async function cloneSubmodule(
  record: WorktreeRecord,
  { original, copy, commit }: { original: string; copy: Checkout; commit: string },
  env: Env,
): Promise<void> {
  mkdirSync(dirname(copy.gitDir), { recursive: true });
  const options = ["--quiet", "--no-checkout", "--template=", "--origin=origin"];
  await runGit(
    ["clone", ...options, `--separate-git-dir=${copy.gitDir}`, "--", original, copy.workTree],
    { cwd: record.path, env: gitEnv(env), timeoutMs: CHECKOUT_TIMEOUT_MS },
  );

  const git = await inWorktree(record, env, copy);
  await runGit(["update-ref", "--no-deref", "HEAD", commit], git);
  await runGit(["read-tree", "--reset", "-u", "HEAD"], git);

  // A URL may hold a password, and a sandbox can read this config.
  if (hasMark(record, "sandboxed")) return;
  const url = await askGit(["config", "remote.origin.url"], inGitDir(original, env));
  if (url) await runGit(["config", "remote.origin.url", url], git);
}

/**
 * Returns the submodule whose work tree is `folder`, if its git folder is the worktree's own.
 * Any other repository there was made by the session, and git must not be run in it.
 */
export function findOwnSubmodule(record: WorktreeRecord, folder: string): Checkout | undefined {
  if (!existsSync(folder) || realpathSync.native(folder) !== folder) return undefined;

  const repo = findRepository(folder);
  const isOwn = repo?.root === folder && isWithin(repo.common, join(getGitDir(record), "modules"));
  return isOwn ? { gitDir: repo.common, workTree: folder } : undefined;
}
