import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "../folder.ts";
import { findRepository, type Repo } from "../repository.ts";

/** Whether the repository that `dir` is in, if any, lies wholly in a confined token's folders. */
export function ownsRepository(tokenDirs: string[], dir: string): boolean {
  const repository = findRepository(dir);
  if (!repository || tokenDirs.includes(repository.root)) return true;

  return isContained(repository, tokenDirs);
}

/** A session can make a repository below its folder, and point that at another one's objects. */
function isContained({ root, common }: Repo, folders: string[]): boolean {
  if (existsSync(join(common, "objects/info/alternates"))) return false;

  return [root, common, join(common, "objects"), join(common, "objects/pack")]
    .filter((path) => existsSync(path))
    .every((path) => folders.some((folder) => isWithin(realpathSync.native(path), folder)));
}
