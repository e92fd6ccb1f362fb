import { delimiter } from "node:path";
import type { Env } from "../base/env.ts";
import { isWithin } from "./folder.ts";
import { listPathFolders } from "./processes/shell.ts";
import { findRepository } from "./repository.ts";
import { SYSTEM_FOLDERS } from "./sandbox/system-files.ts";

/**
 * The environment for a program that chi itself runs. A project's folder is often on the PATH, as
 * an active `.venv/bin` is, and a sandboxed session can put a `git` there. So folders in a
 * repository or in one of `projects` are searched last, and relative ones not at all.
 */
export function withTrustedPath(env: Env, projects: readonly string[]): Env {
  if (env.PATH === undefined) return env;

  const isInProject = (folder: string): boolean => {
    if (projects.some((project) => isWithin(folder, project))) return true;
    if (SYSTEM_FOLDERS.some((system) => isWithin(folder, system))) return false;
    return findRepository(folder) !== undefined;
  };

  const folders = listPathFolders(env);
  const last = folders.filter(isInProject);
  const first = folders.filter((folder) => !last.includes(folder));

  // An empty PATH would stand for the current folder.
  return { ...env, PATH: [...first, ...last].join(delimiter) || "/dev/null" };
}
