// The trash holds what was removed or replaced, in a folder for each occasion. It is never emptied.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../config/paths.ts";
import { getBundlesFolder } from "./folders.ts";
import { formatLocalDate } from "./index-text.ts";

/** Names a folder that does not exist yet: LABEL-YYYYmmdd-HHMMSS, then -2, -3 and so on. */
export function findFreeTrashFolder(paths: Paths, label: string): string {
  const now = new Date();
  const date = formatLocalDate(now).replaceAll("-", "");
  const time = now.toTimeString().slice(0, 8).replaceAll(":", "");
  const first = join(getBundlesFolder(paths), ".trash", `${label}-${date}-${time}`);

  let folder = first;
  for (let count = 2; existsSync(folder); count++) folder = `${first}-${count}`;
  return folder;
}

/** Creates such a folder, for this caller alone even when another process wants the same name. */
export function createTrashFolder(paths: Paths, label: string): string {
  const folder = findFreeTrashFolder(paths, label);
  const wasCreated = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  return wasCreated ? folder : createTrashFolder(paths, label);
}
