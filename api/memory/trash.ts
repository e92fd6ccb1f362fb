import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../config/paths.ts";
import { bundlesFolder } from "./folders.ts";
import { localDate } from "./index-text.ts";

/** A folder in the trash that does not exist yet: LABEL-YYYYmmdd-HHMMSS, then -2, -3 and so on. */
export function freshTrashFolder(paths: Paths, label: string): string {
  const now = new Date();
  const stamp = `${localDate(now).replaceAll("-", "")}-${now.toTimeString().slice(0, 8).replaceAll(":", "")}`;
  const first = join(bundlesFolder(paths), ".trash", `${label}-${stamp}`);
  let folder = first;
  for (let count = 2; existsSync(folder); count++) folder = `${first}-${count}`;
  return folder;
}

/** Creates such a folder, for this caller alone even when another process wants the same name. */
export function makeTrashFolder(paths: Paths, label: string): string {
  const folder = freshTrashFolder(paths, label);
  return mkdirSync(folder, { recursive: true, mode: 0o700 })
    ? folder
    : makeTrashFolder(paths, label);
}
