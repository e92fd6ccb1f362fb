// How tools reach the files that a model names: within the sandbox's policy, with no gap between
// the check and the use, and with errors that say what to do. Paths come from `resolvePath`.
import type { Stats } from "node:fs";
import { lstat, readlink } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { hasErrorCode, messageOf } from "../base/errors.ts";
import { findClosest } from "../base/suggest.ts";
import {
  type ConfinedFile,
  HeldFolder,
  openConfinedFile,
  type PathJudge,
  resolveLinks,
  withConfinedTarget,
} from "../workspace/confined-files.ts";
import { folderProblem } from "../workspace/folder.ts";
import { explainFileError } from "../workspace/paths.ts";
import type { SandboxPolicy } from "../workspace/sandbox/policy.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { foldLookAlikes, quoteExactly } from "./look-alikes.ts";
import type { ToolContext } from "./tool.ts";

type Access = "read" | "write";

/** A larger folder is not searched for a name that the model may have meant. */
const MAX_COMPARED_NAMES = 20_000;
const MAX_LINKS = 40;

/** Names only the path that the model gave, and is the same whether or not anything is there. */
class OutsideSandboxError extends Error {
  constructor(path: string, access: Access, workspace: Workspace) {
    super(
      `The sandbox may not ${access} ${workspace.formatPath(path)}. ${advise(access, workspace)}`,
    );
  }
}

function advise(access: Access, { dir, sandbox }: Workspace): string {
  if (access === "write" && sandbox?.mode === "read_only") {
    return "This session is read-only. Use /tmp for scratch files.";
  }

  const exception = access === "write" ? ", outside any .git" : "";
  return `Use a path in ${dir} or /tmp${exception}, or tell the user what you need.`;
}

function createJudge(path: string, access: Access, workspace: Workspace): PathJudge {
  const { sandbox } = workspace;
  if (!sandbox) return () => {};

  return (realPath) => {
    const isAllowed = access === "read" ? sandbox.mayRead(realPath) : sandbox.mayWrite(realPath);
    if (!isAllowed) throw new OutsideSandboxError(path, access, workspace);
  };
}

/** Returns where a path leads on this machine. Throws if the sandbox has no such access there. */
export async function locate(path: string, access: Access, workspace: Workspace): Promise<string> {
  const { sandbox } = workspace;
  if (!sandbox) return resolveLinks(path);

  const realPath = await followVisibleLinks(path, sandbox);
  if (realPath === undefined) throw new Error(`${path} is a loop of symbolic links.`);

  await createJudge(path, access, workspace)(realPath);
  return realPath;
}

/**
 * Resolves a path by the links that the sandbox can see, or returns undefined for a loop. The
 * system's own answer for a link to `/hidden/x/../../folder` would tell whether `x` exists.
 */
async function followVisibleLinks(
  path: string,
  sandbox: SandboxPolicy,
): Promise<string | undefined> {
  const names = path.split("/");
  let realPath = "/";
  let links = 0;

  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const entry = join(realPath, name);
    // Links at the top, such as /bin, are the same inside.
    const isVisible = realPath === "/" || sandbox.mayRead(entry);
    const target = isVisible ? await readlink(entry).catch(ignoreNonLink) : undefined;

    if (target === undefined) {
      realPath = entry;
      continue;
    }

    links++;
    if (links > MAX_LINKS) return undefined;

    if (isAbsolute(target)) {
      realPath = "/";
      names.unshift(...sandbox.toHostPath(resolve(target)).split("/"));
    } else {
      names.unshift(...target.split("/"));
    }
  }

  return realPath;
}

function ignoreNonLink(error: unknown): undefined {
  if (!hasErrorCode(error, "EINVAL", "ENOENT", "ENOTDIR", "EACCES")) throw error;
  return undefined;
}

/** Returns what a path leads to, without opening it. */
export async function inspect(
  path: string,
  workspace: Workspace,
): Promise<{ realPath: string; stats: Stats }> {
  const realPath = await locate(path, "read", workspace);
  const folder = await HeldFolder.open(dirname(realPath));

  try {
    return { realPath, stats: await lstat(folder.pathTo(basename(realPath))) };
  } finally {
    await folder.close();
  }
}

/** Opens a regular file for reading, if the sandbox has this access to it. The caller closes it. */
export async function openFile(
  path: string,
  access: Access,
  workspace: Workspace,
): Promise<ConfinedFile> {
  const realPath = await locate(path, access, workspace);
  return openConfinedFile(realPath, createJudge(path, access, workspace));
}

/** Runs `work` with the folder and the name at which a write to `path` lands. */
export async function withWriteTarget<T>(
  path: string,
  workspace: Workspace,
  work: (folder: HeldFolder, name: string) => Promise<T>,
): Promise<T> {
  const realPath = await locate(path, "write", workspace);
  return withConfinedTarget(realPath, createJudge(path, "write", workspace), work);
}

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/** Lists a folder, less what the sandbox hides. Ask `isDenied` before showing a name. */
export async function listFolder(path: string, workspace: Workspace): Promise<FolderEntry[]> {
  const { sandbox } = workspace;
  const folder = await HeldFolder.open(await locate(path, "read", workspace));
  const entries = await folder.list().finally(() => folder.close());

  return entries
    .filter(({ name }) => !sandbox || sandbox.mayRead(join(folder.realPath, name)))
    .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
}

/** Whether a rule denies reading a path, so that no tool may show even its name. */
export async function isDenied(path: string, { session }: ToolContext): Promise<boolean> {
  return (await session?.judgeRead(path))?.verdict === "deny";
}

/** Returns the folder in which a command is to run. Throws if it is no folder. */
export async function resolveCwd(given: string | undefined, context: ToolContext): Promise<string> {
  const { workspace } = context;
  const cwd = workspace.resolvePath(given);
  if (cwd === workspace.dir && !folderProblem(cwd)) return cwd;

  try {
    const { stats } = await explainErrors(cwd, context, () => inspect(cwd, workspace));
    if (stats.isDirectory()) return cwd;
  } catch (error) {
    // The sandbox may have a folder of its own there, as it has at `~`. Its shell finds out.
    if (error instanceof OutsideSandboxError) return cwd;
    throw error;
  }

  throw new Error(`${cwd} is not a folder. Give a folder as cwd, or leave it out.`);
}

/** Runs `work`, and turns a system error into a sentence about `path` that says what to do. */
export async function explainErrors<T>(
  path: string,
  context: ToolContext,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const explained = explainFileError(error, path, context.workspace.dir);
    if (!hasErrorCode(error, "ENOENT")) throw explained;

    throw new Error(messageOf(explained) + (await suggestPath(path, context)), { cause: error });
  }
}

/** Returns a sentence that names what the model may have meant by a missing path, or else "". */
export async function suggestPath(path: string, context: ToolContext): Promise<string> {
  const near = await findNearPath(path, context).catch(ignoreUnlistable);
  if (near === undefined || near === path) return "";

  return ` Did you mean ${quoteExactly(context.workspace.formatPath(near))}?`;
}

function ignoreUnlistable(error: unknown): undefined {
  const isClosed = hasErrorCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP");
  if (!isClosed && !(error instanceof OutsideSandboxError)) throw error;
  return undefined;
}

/** Corrects each name on a path that is not there. */
async function findNearPath(path: string, context: ToolContext): Promise<string | undefined> {
  const { workspace } = context;
  let parent: string | undefined = dirname(path);

  if (!(await inspect(parent, workspace).catch(ignoreUnlistable))) {
    parent = parent === path ? undefined : await findNearPath(parent, context);
    if (parent === undefined) return undefined;
  }

  const entries = await listFolder(parent, workspace);
  if (entries.length > MAX_COMPARED_NAMES) return undefined;

  const names = entries.map((entry) => entry.name);
  const name = findNearName(basename(path), names);
  if (name === undefined) return undefined;

  const near = join(parent, name);
  return (await isDenied(near, context)) ? undefined : near;
}

function findNearName(name: string, names: string[]): string | undefined {
  if (names.includes(name)) return name;

  const folded = foldLookAlikes(name).toLowerCase();
  const lookAlike = names.find((other) => foldLookAlikes(other).toLowerCase() === folded);
  return lookAlike ?? findClosest(name, names);
}
