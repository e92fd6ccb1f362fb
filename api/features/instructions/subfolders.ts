// Which of a project's subfolders the model has worked in, as its tool calls tell.
import { dirname, relative, sep } from "node:path";
import type { ToolCall } from "../../contract/messages.ts";
import { isWithin } from "../../workspace/folder.ts";
import { findProjectRoot, findRealPath, getKind, type ProjectFolder } from "../project/folders.ts";
import type { ProjectContext } from "../shared/project-file.ts";

const PATH_ARGUMENT = /^(path|file|file_?path|filename|cwd|workdir)$/i;
const COMMAND_ARGUMENT = /^(command|cmd)$/;
const COMMAND_WORD = /"([^"]*)"|'([^']*)'|([^\s"';&|<>()=]+)/g;
const MAX_COMMAND_WORDS = 100;

/** What is below these was written for other projects, or for one skill. */
const FOREIGN_FOLDERS = new Set(["node_modules", "site-packages", ".git", ".agents", ".claude"]);

/** Returns the absolute paths that a call names. For a command, any word may be one. */
export function listNamedPaths({ workspace }: ProjectContext, call: ToolCall): string[] {
  return Object.entries(call.arguments).flatMap(([name, value]) => {
    if (typeof value !== "string" || value.includes("\0")) return [];
    if (PATH_ARGUMENT.test(name)) return [workspace.resolvePath(value)];
    if (!COMMAND_ARGUMENT.test(name)) return [];

    const words = [...value.matchAll(COMMAND_WORD)]
      .slice(0, MAX_COMMAND_WORDS)
      .map(([, double, single, bare]) => double ?? single ?? bare ?? "");

    // A bare word such as `test` is seldom meant as the folder of that name.
    return words
      .filter((word, index) => word.includes("/") || ["cd", "-C"].includes(words[index - 1] ?? ""))
      .map((word) => workspace.resolvePath(word));
  });
}

/**
 * Returns the project's folders on the way to these paths, each before those below it. The
 * session's folder and those around it are left out, as the prompt has their files.
 */
export function listSubfolders(context: ProjectContext, paths: string[]): ProjectFolder[] {
  if (paths.length === 0) return [];

  const { dir, sandbox } = context.workspace;
  const root = findProjectRoot(context, dir);
  const folders = new Set<string>();

  for (const path of paths) {
    const innermost = findRealPath(getKind(path) === "folder" ? path : dirname(path));
    if (innermost === undefined || !isWithin(innermost, root)) continue;

    const way = [];
    for (let folder = innermost; !isWithin(dir, folder); folder = dirname(folder)) {
      way.unshift(folder);
    }
    for (const folder of way) folders.add(folder);
  }

  const isForeign = (folder: string): boolean =>
    relative(dir, folder)
      .split(sep)
      .some((name) => FOREIGN_FOLDERS.has(name));

  return [...folders]
    .filter((path) => !isForeign(path) && (sandbox?.mayRead(path) ?? true))
    .map((path) => ({ path, root }));
}
