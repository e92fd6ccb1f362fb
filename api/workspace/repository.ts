import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { hasErrorCode } from "../base/errors.ts";
import { cacheForTick } from "../base/this-tick.ts";

export interface Repo {
  /** The top of the work tree. */
  root: string;
  /** The git folder that all of the repository's worktrees share, which so identifies it. */
  common: string;
}

/** How the disk is read. The guardrails pass a view with the links that a command would make. */
export interface FileSystemView {
  /** An absolute path with its links resolved, whether or not it exists. */
  real(path: string): string;
  kind(realPath: string): "missing" | "folder" | "file" | "device";
  /** A regular file's text, trimmed. Anything else is empty. */
  text(path: string): string;
}

const realFileSystem: FileSystemView = {
  real: (path) => (existsSync(path) ? realpathSync.native(path) : resolve(path)),

  kind(path) {
    const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
    if (!stats) return "missing";
    if (stats.isDirectory()) return "folder";
    return stats.isFile() ? "file" : "device";
  },

  text(path) {
    try {
      return this.kind(path) === "file" ? readFileSync(path, "utf8").trim() : "";
    } catch (error) {
      if (hasErrorCode(error, "ENOENT", "EACCES", "EPERM")) return "";
      throw error;
    }
  },
};

/** The git repository that holds `dir`, with real paths, or undefined. It never runs git. */
export function findRepository(dir: string, disk = realFileSystem): Repo | undefined {
  for (let root = disk.real(dir); ; root = dirname(root)) {
    const gitDir = findGitDir(root, disk);
    if (gitDir) {
      const common = resolve(gitDir, disk.text(join(gitDir, "commondir")));
      return { root, common: disk.real(common) };
    }

    if (root === dirname(root)) return undefined;
  }
}

/** As `findRepository`, for the many features that ask about the same folder as a turn starts. */
export const findRepositoryCached = cacheForTick((dir) => findRepository(dir));

/** In a linked worktree or a submodule, `.git` is a file that names the git folder. */
function findGitDir(folder: string, disk: FileSystemView): string | undefined {
  const dotGit = disk.real(join(folder, ".git"));
  const kind = disk.kind(dotGit);
  if (kind === "folder") return isGitPlaceholder(dotGit, disk) ? undefined : dotGit;
  if (kind !== "file") return undefined;

  const target = /^gitdir:\s*(.+)/.exec(disk.text(dotGit))?.[1];
  return resolve(folder, target?.trim() ?? ".git");
}

/** Returns the branch that is checked out, or undefined if HEAD names none. */
export function readBranch({ root }: Repo): string | undefined {
  const gitDir = findGitDir(root, realFileSystem);
  const head = gitDir ? realFileSystem.text(join(gitDir, "HEAD")) : "";

  // A repository that keeps its refs in a table has a HEAD that names ".invalid".
  return /^ref: refs\/heads\/([^\s.]\S{0,199})$/.exec(head)?.[1];
}

/** All that is in the `.git` that a sandbox is given where there is no repository. */
export const PLACEHOLDER_FOLDER = "chi-sandboxes";

/** Whether a `.git` is only there so that a sandbox cannot make one. */
export function isGitPlaceholder(dotGit: string, disk = realFileSystem): boolean {
  const has = (name: string): boolean => disk.kind(join(dotGit, name)) !== "missing";
  return has(PLACEHOLDER_FOLDER) && !has("HEAD");
}

/** As `findRepository`, but a folder outside git counts as a repository of its own. */
export function repoOf(dir: string, disk = realFileSystem): Repo {
  const folder = disk.real(dir);
  return findRepository(folder, disk) ?? { root: folder, common: folder };
}

/** The top of the main work tree or, where there is none, the shared git folder. */
export function getMainCheckout({ common }: Repo): string {
  return basename(common) === ".git" ? dirname(common) : common;
}

/** The tops of all the repository's work trees, the main one first. */
export function checkoutsOf(
  repository: Repo,
  disk: FileSystemView & { names(realFolder: string): string[] },
): string[] {
  const worktrees = join(repository.common, "worktrees");
  const linked = disk.names(disk.real(worktrees)).flatMap((name) => {
    const dotGit = disk.text(join(worktrees, name, "gitdir"));
    return dotGit ? [disk.real(dirname(resolve(worktrees, name, dotGit)))] : [];
  });

  return [getMainCheckout(repository), ...linked];
}

/** The git folders of a repository's submodules, at any depth. */
export function listSubmoduleGitDirs(gitDir: string): string[] {
  return listGitDirsUnder(join(gitDir, "modules"));
}

/** A submodule's name may hold slashes, so its git folder may be several levels down. */
function listGitDirsUnder(folder: string): string[] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  if (existsSync(join(folder, "HEAD"))) return [folder, ...listSubmoduleGitDirs(folder)];

  const children = readdirSync(folder, { withFileTypes: true }).filter((it) => it.isDirectory());
  return children.flatMap(({ name }) => listGitDirsUnder(join(folder, name)));
}
