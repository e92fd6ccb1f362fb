import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Access, Mount } from "../../sandbox/policy.ts";
import { getGitDir, type WorktreeRecord } from "../record.ts";
import { getPrivateGitDir, getSharedFolder } from "./layout.ts";

/**
 * The private git folder stands where the worktree's `.git` file points, and that file is
 * read-only. Of the user's git folder, the sandbox sees the objects and nothing else.
 */
export function getPrivateGitMounts(record: WorktreeRecord, dir: string, access: Access): Mount[] {
  const { path, common } = record;
  const gitDir = getGitDir(record);
  const readable = [
    join(path, ".git"),
    join(common, "objects"),
    join(gitDir, "modules"),
    getSharedFolder(record),
  ];

  return [
    { path, access: dir === path ? access : "read" },
    { path: common, access: "none" },
    { path: gitDir, access, source: getPrivateGitDir(record) },
    ...readable.filter(isRealPath).map((path): Mount => ({ path, access: "read" })),
  ];
}

function isRealPath(path: string): boolean {
  return existsSync(path) && realpathSync.native(path) === path;
}
