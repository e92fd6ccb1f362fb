// Where memories and bundles are kept. The layout is the gem's, so both programs share the files.
import { createHash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import type { Paths } from "../config/paths.ts";
import { findRepository, getMainCheckout } from "../workspace/repository.ts";
import { getRealPath, isFile, readText } from "./files.ts";

/** Who sees a memory: the sessions of one project, or all. Lookups go in this order. */
export const SCOPES = ["project", "system"] as const;
export type Scope = (typeof SCOPES)[number];

/** Makes a project of a folder outside git. */
const MARKER_FILE = ".chi/project.yml";
const MARKER_ID = /^id:[ \t]*["']?([A-Za-z0-9][\w.-]{0,63})["']?[ \t]*(?:#.*)?$/m;

export function getSystemFolder(paths: Paths): string {
  return join(paths.config, "memories");
}

export function getBundlesFolder(paths: Paths): string {
  return join(getSystemFolder(paths), ".bundles");
}

export function getProjectFolder(paths: Paths, key: string): string {
  return join(getSystemFolder(paths), "projects", key);
}

/**
 * The name, under memories/projects, of the project that a folder is in: its repository, or else
 * the nearest folder with a marker file, or else the folder itself.
 */
export function getProjectKey(dir: string, home: string): string {
  const start = getRealPath(dir);
  const repository = findRepository(start);
  if (repository) return getKeyForPath(getMainCheckout(repository));

  // A marker at or above home would make one project of everything.
  const marked = listUpwards(start).find((folder) => isFile(join(folder, MARKER_FILE)));
  if (!marked || listUpwards(getRealPath(home)).includes(marked)) return getKeyForPath(start);

  const marker = readText(join(marked, MARKER_FILE)) ?? "";
  return MARKER_ID.exec(marker)?.[1] ?? getKeyForPath(marked);
}

function getKeyForPath(root: string): string {
  const hash = createHash("md5").update(root).digest("hex");
  return `${basename(root)}_${hash.slice(0, 8)}`;
}

/** A folder and each one above it. */
function listUpwards(dir: string): string[] {
  const parent = dirname(dir);
  return parent === dir ? [dir] : [dir, ...listUpwards(parent)];
}
