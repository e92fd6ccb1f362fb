// Keeps a sandbox from making or changing a `.git` that the policy's own mounts cannot cover.
import { existsSync, lstatSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hasErrorCode } from "../../base/errors.ts";
import { isGitPlaceholder, PLACEHOLDER_FOLDER } from "../repository.ts";
import type { Mount, SandboxPolicy } from "./policy.ts";

const PLACEHOLDER_TEXT =
  "This is no repository. chi keeps this folder here while a sandboxed session is awake, so that " +
  "the sandbox cannot make one. `git init` works as usual.\n";

/** The search for nested repositories is bounded, since the session's first command waits for it. */
const SEARCH = { depth: 3, folders: 2000, repositories: 100 };

/**
 * Gives a folder that has no `.git` a placeholder, to be mounted read-only. It is no repository, so
 * git ignores it. Each sandbox keeps a file in it: removing it would lift another sandbox's mount.
 */
export function holdGitPlaceholder(policy: SandboxPolicy, sessionDir: string): void {
  if (policy.mode !== "workspace") return;

  const dotGit = join(policy.dir, ".git");
  const exists = lstatSync(dotGit, { throwIfNoEntry: false }) !== undefined;
  if (exists && !isGitPlaceholder(dotGit)) return;

  mkdirSync(join(dotGit, PLACEHOLDER_FOLDER), { recursive: true });
  writeFileSync(getMarkerPath(policy.dir, sessionDir), PLACEHOLDER_TEXT);
}

/** Removes the session's file from the placeholder, and the placeholder if that was the last. */
export function releaseGitPlaceholder(dir: string, sessionDir: string): void {
  const marker = getMarkerPath(dir, sessionDir);
  if (!existsSync(marker)) return;
  rmSync(marker, { force: true });

  try {
    rmdirSync(dirname(marker));
    rmdirSync(join(dir, ".git"));
  } catch (error) {
    if (!hasErrorCode(error, "ENOTEMPTY", "ENOENT")) throw error;
  }
}

function getMarkerPath(dir: string, sessionDir: string): string {
  return join(dir, ".git", PLACEHOLDER_FOLDER, basename(sessionDir));
}

/** Read-only mounts for the `.git` of submodules, and of other repositories inside the folder. */
export async function findNestedGitMounts(policy: SandboxPolicy): Promise<Mount[]> {
  const mounts: Mount[] = [];
  let level = [policy.dir];

  for (let depth = 0; depth <= SEARCH.depth; depth++) {
    const writable = level.filter((folder) => policy.mayWrite(folder)).slice(0, SEARCH.folders);
    const listings = await Promise.all(writable.map(listEntries));
    level = [];

    for (const { path, name, isFolder } of listings.flat()) {
      if (name === ".git" && depth > 0) mounts.push({ path, access: "read" });
      else if (isFolder && name !== "node_modules") level.push(path);
    }
  }
  return mounts.slice(0, SEARCH.repositories);
}

/** A folder's entries, but for its links. */
async function listEntries(
  folder: string,
): Promise<Array<{ path: string; name: string; isFolder: boolean }>> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    if (hasErrorCode(error, "ENOENT", "ENOTDIR", "EACCES")) return [];
    throw error;
  });

  return entries
    .filter((entry) => !entry.isSymbolicLink())
    .map((entry) => ({
      path: join(folder, entry.name),
      name: entry.name,
      isFolder: entry.isDirectory(),
    }));
}
