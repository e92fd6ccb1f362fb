// Which files `grep` and `glob` look at, and which of those they may show.
import { realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { hasErrorCode } from "../base/errors.ts";
import { GitError, gitEnv, readGit } from "../workspace/git.ts";
import {
  type RipgrepResult,
  type RipgrepSearch,
  SEARCH_SECONDS,
} from "../workspace/processes/ripgrep.ts";
import { findRepository } from "../workspace/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ReadVerdict, ToolContext } from "./tool.ts";

/** One path in the output of `rg --files`. */
export const FILE_RECORD = /([^\0]*)\0/gy;
/** The folders at the start of a glob that are plain names. */
const FIXED_FOLDERS = /^[^*?[{\\]*\//;
/** A negation or a list, which has no one folder. */
const HAS_NO_FOLDER = /^!|,\s*\*(?![^{]*\})/;
const MAX_TRACKED_IGNORED = 500;

export interface SearchScope {
  /** The folder or the file that the call names. */
  path: string;
  /** Where the search starts, which is deeper when the glob starts with folders. */
  root: string;
  /** The rest of the glob, from `root`. */
  glob?: string;
}

/**
 * Moves a glob's first folders into the root. Guardrails then see where the search goes, and a
 * folder that is a link or is ignored is searched because it was named.
 */
export function getSearchScope(
  givenPath: string | undefined,
  givenGlob: string | undefined,
  workspace: Workspace,
): SearchScope {
  const path = workspace.resolvePath(givenPath);
  const glob = givenGlob?.replace(/^\$(HOME|\{HOME\})\//, "~/");
  const folders = glob && !HAS_NO_FOLDER.test(glob) && FIXED_FOLDERS.exec(glob)?.[0];
  if (!folders) return { path, root: path, glob };

  const rest = glob.slice(folders.length) || "**";
  return { path, root: workspace.resolvePath(folders, path), glob: `./${rest}` };
}

/** Returns a test of paths from the root. With no glob, every path passes. */
export async function createGlobTest(glob: string | undefined): Promise<(path: string) => boolean> {
  if (!glob) return () => true;

  // Not ripgrep's own --glob, which overrides .gitignore.
  const { createGlobMatcher } = await import("./glob-matcher.ts");
  return createGlobMatcher(glob);
}

/** Returns the rules' objections to `read`, and to `tool`, being called on a file. */
export async function findObjections(
  tool: string,
  path: string,
  { session }: ToolContext,
): Promise<ReadVerdict[]> {
  if (!session) return [];

  const verdicts = [await session.judgeRead(path), await session.judgeRead(path, tool)];
  return verdicts.filter(({ verdict }) => verdict !== "allow");
}

/**
 * Runs ripgrep over the files in `search.cwd` that git would search. Their paths start with `./`,
 * and one may come twice.
 */
export async function searchFolder(
  search: RipgrepSearch,
  workspace: Workspace,
): Promise<RipgrepResult> {
  // In a repository, the ignore files of a repository around it do not count.
  const isInRepository = findRepository(search.cwd) !== undefined;
  const options = ["--no-ignore-dot", isInRepository ? "--require-git" : "--no-require-git"];

  let hasRecords = false;
  let wantsMore = true;
  const run = (...args: string[]): Promise<RipgrepResult> =>
    workspace.ripgrep({
      ...search,
      args: [...options, ...search.args, ...args],
      async onRecord(record) {
        hasRecords = true;
        wantsMore = await search.onRecord(record);
        return wantsMore;
      },
    });

  const result = await run("./");
  if (!wantsMore || result.error || result.timedOut) return result;
  if (!hasRecords && (await isAllIgnored(search, options, workspace))) {
    return run("--no-ignore-parent", "./");
  }

  const tracked = isInRepository ? await listTrackedIgnored(search, workspace) : [];
  return tracked.length > 0 ? run(...tracked) : result;
}

/** Whether every file is ignored, as in a folder below a home that ignores `*`. */
async function isAllIgnored(
  { cwd, signal }: RipgrepSearch,
  options: string[],
  workspace: Workspace,
): Promise<boolean> {
  let isEmpty = true;
  const onRecord = (): boolean => {
    isEmpty = false;
    return false;
  };

  const args = [...options, "--files", "./"];
  await workspace.ripgrep({ args, cwd, signal, record: FILE_RECORD, onRecord });
  return isEmpty;
}

/** Lists the files that git tracks although an ignore file names them. ripgrep skips those. */
async function listTrackedIgnored(
  { cwd, signal }: RipgrepSearch,
  workspace: Workspace,
): Promise<string[]> {
  // Git would run outside the sandbox, in a repository that the sandbox may have made.
  if (workspace.sandbox) return [];

  const args = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
  const options = { cwd, env: gitEnv(workspace.env), signal, timeoutMs: SEARCH_SECONDS * 1000 };
  const listing = await readGit(args, options).catch((error) => {
    // A search must work with no git, and in a repository that git refuses.
    if (error instanceof GitError || hasErrorCode(error, "ENOENT")) return "";
    throw error;
  });

  const paths: string[] = [];
  for (const path of listing.split("\0", MAX_TRACKED_IGNORED).filter(Boolean)) {
    if (await isPlainFile(join(cwd, path))) paths.push(`./${path}`);
  }
  return paths;
}

/** Given a name, ripgrep follows links and opens pipes, as it does not when it walks a folder. */
async function isPlainFile(path: string): Promise<boolean> {
  try {
    return (await realpath(path)) === path && (await stat(path)).isFile();
  } catch (error) {
    if (hasErrorCode(error, "ENOENT", "ENOTDIR", "EACCES", "ELOOP")) return false;
    throw error;
  }
}

/** Returns the note under results that are not all. */
export function describeCutoff(timedOut: boolean, tooMany: string, advice: string): string {
  return `${timedOut ? `Stopped after ${SEARCH_SECONDS} s` : tooMany}. ${advice}`;
}
