import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { decodeText } from "../base/text-file.ts";
import type { Paths } from "../config/paths.ts";
import { findRepository, getMainCheckout } from "../workspace/repository.ts";

export const SCOPES = ["project", "system"] as const;
export type Scope = (typeof SCOPES)[number];

export const systemFolder = (paths: Paths): string => join(paths.config, "memories");
export const bundlesFolder = (paths: Paths): string => join(systemFolder(paths), ".bundles");
export const projectFolder = (paths: Paths, key: string): string =>
  join(systemFolder(paths), "projects", key);

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
export const bytesOf = (path: string): Buffer | undefined =>
  isFile(path) ? readFileSync(path) : undefined;
export const namesIn = (folder: string): string[] =>
  existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder).sort() : [];

export function textOf(path: string): string | undefined {
  const bytes = bytesOf(path);
  return bytes && decodeText(bytes);
}

export const realPath = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : resolve(path);

function* upFrom(dir: string): Generator<string> {
  yield dir;
  if (dirname(dir) !== dir) yield* upFrom(dirname(dir));
}

const MARKER_ID = /^id:[ \t]*["']?([A-Za-z0-9][\w.-]{0,63})["']?[ \t]*(?:#.*)?$/m;

/** The name of a folder's project under memories/projects. */
export function projectKey(dir: string, home: string): string {
  const byPath = (root: string): string =>
    `${basename(root)}_${createHash("md5").update(root).digest("hex").slice(0, 8)}`;
  const start = realPath(dir);
  const above = [...upFrom(start)];
  const repository = findRepository(start);
  if (repository) return byPath(getMainCheckout(repository));
  const marker = (folder: string): string => join(folder, ".chi", "project.yml");
  const marked = above.find((folder) => isFile(marker(folder)));
  // A marker at or above home would make one project of everything.
  if (!marked || [...upFrom(realPath(home))].includes(marked)) return byPath(start);
  return MARKER_ID.exec(textOf(marker(marked)) ?? "")?.[1] ?? byPath(marked);
}
