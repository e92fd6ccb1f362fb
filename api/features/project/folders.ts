// Which folders' set-up holds for a session, and which project each belongs to.
import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { errnoOf } from "../../base/errors.ts";
import { isWithin } from "../../workspace/folder.ts";
import { findRepositoryCached, getMainCheckout } from "../../workspace/repository.ts";
import { ownsCheckout } from "../../workspace/sandbox/git-mounts.ts";
import { findRecord, getCheckoutFolder } from "../../workspace/worktrees/record.ts";
import type { ProjectContext } from "../shared/project-file.ts";

const WRITABLE_BY_ALL = 0o002;

/** A folder, and the top of the project that its files may draw on. */
export interface ProjectFolder {
  path: string;
  root: string;
}

/**
 * Returns the top of the project that holds a folder: its repository, or else the folder itself. A
 * repository that holds the home folder, as one of dotfiles does, is no project.
 */
export function findProjectRoot({ config }: ProjectContext, folder: string): string {
  const root = findRepositoryCached(folder)?.root;
  if (root === undefined) return folder;
  return isWithin(findRealPath(config.paths.home) ?? "/", root) ? folder : root;
}

/** Returns the folder by which trust knows the session's project. Its worktrees share it. */
export function identifyProject(context: ProjectContext): string {
  const { dir } = context.workspace;
  const root = findProjectRoot(context, findRecord(context.config.paths, dir)?.repository ?? dir);

  // Any folder can claim to be a worktree, so the repository must say so too.
  const repository = findRepositoryCached(root);
  const isCheckout = repository?.root === root && ownsCheckout(repository);
  return isCheckout ? getMainCheckout(repository) : root;
}

/**
 * Returns the session's folder and those around it that its sandbox can read, outermost first. What
 * is around a worktree of chi's is what is around its repository.
 */
export function listEnclosingFolders(context: ProjectContext): ProjectFolder[] {
  const { dir, sandbox } = context.workspace;
  const worktree = findRecord(context.config.paths, dir);
  const home = findRealPath(context.config.paths.home) ?? "/";
  const folders: ProjectFolder[] = [];

  let top = findRepositoryCached(dir)?.root;
  for (let path = dir; ; ) {
    folders.unshift({ path, root: top === undefined || isWithin(home, top) ? path : top });

    const inCheckout = path === worktree?.path ? getCheckoutFolder(path, worktree) : path;
    const parent = dirname(inCheckout);
    if (parent === inCheckout) break;

    // Finding a repository is the slow part, and the last one holds up to its own top.
    if (path === top) top = findRepositoryCached(parent)?.root;
    if (top === undefined && !isOwnFolder(parent, home)) break;
    path = parent;
  }
  return folders.filter(({ path }) => sandbox?.mayRead(path) ?? true);
}

/** Outside a repository, only the user's own folders count, and not the home folder or /tmp. */
function isOwnFolder(folder: string, home: string): boolean {
  if (isWithin(home, folder)) return false;

  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats !== undefined && stats.uid === process.getuid?.() && !(stats.mode & WRITABLE_BY_ALL);
}

/** Returns a path with its links resolved, or undefined if it leads nowhere. */
export function findRealPath(path: string): string | undefined {
  return ignoreSystemError(() => realpathSync.native(path));
}

/** Returns the names in a folder, sorted. What is no folder, or cannot be listed, has none. */
export function listNames(folder: string): string[] {
  return ignoreSystemError(() => readdirSync(folder))?.sort() ?? [];
}

/** Finds a file among a folder's names, in another case if that is how it was saved. */
export function findNamed(folder: string, names: string[], name: string): string | undefined {
  const found = names.includes(name)
    ? name
    : names.find((each) => each.toLowerCase() === name.toLowerCase());
  return found && join(folder, found);
}

export function getKind(path: string): "file" | "folder" | undefined {
  const stats = findStats(path);
  if (stats?.isDirectory()) return "folder";
  return stats?.isFile() ? "file" : undefined;
}

/** Changes whenever a file does, or comes or goes. */
export function getStamp(path: string): string | undefined {
  const stats = findStats(path);
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

/** Most of the paths that each step tries are missing, and `existsSync` says so in half the time. */
function findStats(path: string): Stats | undefined {
  return existsSync(path) ? ignoreSystemError(() => statSync(path)) : undefined;
}

/** Any word can be tried as a path here, and one that the system refuses names no file. */
function ignoreSystemError<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (errnoOf(error)) return undefined;
    throw error;
  }
}
