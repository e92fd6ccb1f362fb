// The paths that the editor offers: after an `@`, and on Tab.
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { posix, resolve } from "node:path";
import { toOneLine } from "../io/escape.ts";
import { expandHome, isImagePath, quotePath, type TypedPath } from "./mentions.ts";
import type { AutocompleteItem } from "./pi-tui.ts";
import type { ProjectFiles } from "./project-files.ts";

/** The longest text that the server searches for. */
const MAX_QUERY_LENGTH = 200;

export interface PathSource {
  project: ProjectFiles;
  /** This machine's home folder. */
  home: string;
  /** The project is on another machine. */
  isRemote: boolean;
  signal: AbortSignal;
  /** Tab asked for them. */
  isRequested: boolean;
}

/** Returns the words that may replace the one being typed. */
export async function suggestPaths(
  typed: TypedPath,
  source: PathSource,
): Promise<AutocompleteItem[]> {
  const paths = typed.isMention
    ? await findMentionPaths(typed.path, source)
    : await completePath(typed.path, source);

  return paths
    .filter((path) => path === toOneLine(path))
    .map((path) => ({ label: path, value: typed.isMention ? toMention(path) : quotePath(path) }));
}

/** An `@` offers what it can attach: the project's files, and this machine's images. */
async function findMentionPaths(typed: string, source: PathSource): Promise<string[]> {
  const { project, signal, isRequested } = source;

  if (project.toProjectPath(typed) === undefined) {
    if (!isRequested) return [];

    const paths = await completeLocalPath(typed, process.cwd(), source.home);
    return paths.filter((path) => path.endsWith("/") || isImagePath(path));
  }

  // With a list open, Enter would not send a message that ends in a whole name.
  if (!isRequested && isImagePath(typed) && existsSync(typed)) return [];

  const isFuzzy = !/^\.?\/|\/$|^$/.test(typed) && typed.length <= MAX_QUERY_LENGTH;
  const [started, matches] = await Promise.all([
    completePath(typed, source),
    isFuzzy ? project.search(typed, { signal, patience: 0 }) : [],
  ]);
  if (!isRequested && started.includes(typed)) return [];

  const paths = new Set([...matches.map(({ path }) => path), ...started]);
  return [...paths].map((path) =>
    isShadowed(path, source) ? posix.resolve(project.dir, path) : path,
  );
}

/** Whether an `@` before this path of the project's would attach an image from elsewhere. */
function isShadowed(path: string, { project, isRemote }: PathSource): boolean {
  const isElsewhere = isRemote || process.cwd() !== project.dir;
  return isElsewhere && isImagePath(path) && existsSync(path);
}

/** Returns the paths that start with what was typed, as the session's machine has them. */
async function completePath(typed: string, source: PathSource): Promise<string[]> {
  const { project, signal, isRemote, home } = source;

  const folder = project.toProjectPath(getFolderPart(typed));
  if (folder === undefined) return isRemote ? [] : completeLocalPath(typed, project.dir, home);

  const entries = await project.list(folder, getNamePart(typed), { signal, patience: 0 });
  const names = entries.map(({ name, type }) => (type === "folder" ? `${name}/` : name));
  return completeName(typed, names);
}

async function completeLocalPath(typed: string, base: string, home: string): Promise<string[]> {
  const folder = resolve(base, expandHome(getFolderPart(typed), home));

  const names = (await readdir(folder)).map(async (name) => {
    // A broken link is offered as a file.
    const stats = await stat(resolve(folder, name)).catch(() => undefined);
    return stats?.isDirectory() ? `${name}/` : name;
  });
  return completeName(typed, await Promise.all(names));
}

function completeName(typed: string, names: string[]): string[] {
  const folder = getFolderPart(typed);
  const start = getNamePart(typed).toLowerCase();

  return names.filter((name) => name.toLowerCase().startsWith(start)).map((name) => folder + name);
}

/** Returns a path up to its last slash. */
function getFolderPart(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

function getNamePart(path: string): string {
  return path.slice(getFolderPart(path).length);
}

/** A space ends a file's name, so that the next Enter sends the message. */
function toMention(path: string): string {
  return `@${quotePath(path)}${path.endsWith("/") ? "" : " "}`;
}
