import { dirname, join, resolve } from "node:path";
import type { Disk } from "../guardrails/disk.ts";

export interface Repo {
  /** The top of the work tree, or the folder itself outside git. */
  root: string;
  /** The git folder that all worktrees share, which names the repository. `root` outside git. */
  common: string;
}

export function repoOf(dir: string, disk: Disk): Repo {
  const start = disk.real(dir);
  for (let root = start; ; root = dirname(root)) {
    const dotGit = disk.real(join(root, ".git"));
    const kind = disk.kind(dotGit);
    if (kind === "folder") return { root, common: dotGit };
    if (kind === "file") {
      const own = resolve(root, /^gitdir: (.*)/.exec(disk.text(dotGit))?.[1] ?? ".git");
      return { root, common: disk.real(resolve(own, disk.text(join(own, "commondir")))) };
    }
    if (root === "/") return { root: start, common: start };
  }
}

/** The tops of all the repository's work trees. */
export function checkoutsOf({ common }: Repo, disk: Disk): string[] {
  const linked = disk.names(disk.real(join(common, "worktrees"))).flatMap((name) => {
    const dotGit = disk.text(join(common, "worktrees", name, "gitdir"));
    return dotGit ? [disk.real(dirname(resolve(common, "worktrees", name, dotGit)))] : [];
  });
  return [common.endsWith("/.git") ? dirname(common) : common, ...linked];
}
