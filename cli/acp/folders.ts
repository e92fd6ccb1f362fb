// Matches the editor's folders and files with a session's, which may be on another machine or in a
// worktree. "Here" is a path as the editor knows it, and "there" as the session's machine does.
import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { Session } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { invalidParams } from "./errors.ts";

/** Two names of one folder. */
export interface FolderPair {
  here: string;
  there: string;
}

/** Translates the paths of one session. */
export interface SessionPaths {
  /** Returns the editor's absolute path for one that is absolute, or relative to the session's. */
  toEditor(path: string): string;
  /** Returns the path by which the model finds an editor's file, or undefined if it cannot. */
  toSession(path: string): string | undefined;
}

/** Matches folders as `--dir` and `--map` say. With neither, a folder has one path everywhere. */
export class Folders {
  constructor(
    private readonly cli: Cli,
    private readonly flags: { dir?: string; map?: FolderPair[] },
  ) {}

  /** Returns the folder in which sessions work for the editor's `cwd`. */
  findSessionFolder(cwd: string): string {
    const { dir, map = [] } = this.flags;

    checkAbsolute(cwd);
    if (dir !== undefined) return dir && this.cli.resolveFolder(dir, "--dir");
    return translate(cwd, map, "here") ?? resolve(cwd);
  }

  /** Returns the editor's name for the folder that a session was started for. */
  findEditorFolder(session: Session): string {
    const folder = getProjectFolder(session);
    return translate(folder, this.flags.map ?? [], "there") ?? folder;
  }

  /** Whether a session was started for a folder inside the editor's, rather than for that one. */
  isBelow(session: Session, cwd: string): boolean {
    const folder = this.findSessionFolder(cwd);
    const realFolder = this.cli.isRemote ? folder : resolveLinks(folder);
    return Boolean(findRelativePath(getProjectFolder(session), realFolder));
  }

  /** Returns the paths of a session that the editor has opened in `cwd`. */
  forSession(session: Session, cwd: string): SessionPaths {
    checkAbsolute(cwd);
    return this.cli.isRemote ? this.#forRemote(session, cwd) : forLocal(session, cwd);
  }

  #forRemote(session: Session, cwd: string): SessionPaths {
    const { map = [] } = this.flags;
    const here = translate(getProjectFolder(session), map, "there") ?? resolve(cwd);
    const pairs = [{ here, there: session.dir }, ...map];

    return {
      toEditor(path) {
        const absolute = resolve(session.dir, path);
        return translate(absolute, pairs, "there") ?? absolute;
      },
      toSession(path) {
        const there = translate(path, pairs, "here");
        return there && formatForModel(there, session);
      },
    };
  }
}

/** On one machine the editor can open any file, so it is shown the one that really changed. */
function forLocal(session: Session, cwd: string): SessionPaths {
  const project = getProjectFolder(session);
  const pairs = [{ here: project, there: session.dir }];

  // A session's folder has its links resolved, and the editor's may not.
  const links = [{ here: resolve(cwd), there: resolveLinks(cwd) }];

  return {
    toEditor(path) {
      const absolute = resolve(session.dir, path);
      return translate(absolute, links, "there") ?? absolute;
    },
    toSession(path) {
      const real = translate(path, links, "here") ?? path;
      return formatForModel(translate(real, pairs, "here") ?? real, session);
    },
  };
}

/** A path in the session's folder is made relative. A sandbox reaches no other. */
function formatForModel(path: string, { dir, sandbox = "off" }: Session): string | undefined {
  const inside = findRelativePath(path, dir);
  if (inside !== undefined) return inside ? `./${inside}` : ".";

  return sandbox === "off" ? path : undefined;
}

/** Returns the session's folder, or for one in a worktree, the same folder of its repository. */
function getProjectFolder({ dir, worktree }: Session): string {
  return worktree ? join(worktree.repository, relative(worktree.path, dir)) : dir;
}

/** Returns a path's name on the other side, by the pair with the deepest folder that holds it. */
function translate(path: string, pairs: FolderPair[], from: keyof FolderPair): string | undefined {
  const to = from === "here" ? "there" : "here";

  for (const pair of pairs.toSorted((a, b) => b[from].length - a[from].length)) {
    const inside = findRelativePath(path, pair[from]);
    if (inside !== undefined) return join(pair[to], inside);
  }
  return undefined;
}

/** Returns "" for the folder itself, and undefined for a path outside it. */
function findRelativePath(path: string, folder: string): string | undefined {
  const inside = relative(folder, path);
  return /^\.\.(\/|$)/.test(inside) ? undefined : inside;
}

function resolveLinks(folder: string): string {
  return existsSync(folder) ? realpathSync(folder) : resolve(folder);
}

function checkAbsolute(cwd: string): void {
  if (!isAbsolute(cwd)) throw invalidParams(`cwd must be an absolute path, and "${cwd}" is not.`);
}
