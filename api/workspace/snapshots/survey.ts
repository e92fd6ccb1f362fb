import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, type Stats } from "node:fs";
import { join } from "node:path";
import { errnoOf } from "../../base/errors.ts";
import { type GitEnv, runGit } from "../git.ts";
import { fields } from "./shadow.ts";
import { onDisk, parentsOf, type RawPath, type Skipped, shown, statsUnder } from "./snapshot.ts";

const MiB = 1024 * 1024;
export const SNAPSHOT_LIMITS = {
  untrackedFileBytes: 10 * MiB,
  trackedFileBytes: 100 * MiB,
  /** These two bound what one top-level folder adds at once, such as dependencies that nobody ignored. */
  folderUntrackedFiles: 10_000,
  folderBytes: 500 * MiB,
};

export interface Listing {
  tracked: RawPath[];
  untracked: RawPath[];
  /** A folder ends in a slash. */
  ignored: RawPath[];
}

/** What the user's repository and its checked-out submodules hold. Only reads. */
export async function listFiles(root: string, env: GitEnv): Promise<Listing> {
  const list = async (...args: string[]): Promise<string[]> =>
    fields(await runGit(["ls-files", "-z", ...args], { cwd: root, env }));
  const [staged, untracked, ignored] = await Promise.all([
    list("--stage"),
    list("--others", "--exclude-standard"),
    list("--others", "--exclude-standard", "--ignored", "--directory"),
  ]);
  // git also names a folder that is not ignored itself when all of its files are; a new file there would not be.
  const opened = new Set(ignored.flatMap(parentsOf).map((folder) => `${folder}/`));
  const listing: Listing = {
    tracked: [],
    untracked,
    ignored: ignored.filter((path) => !opened.has(path)),
  };
  for (const entry of staged) {
    const path = entry.slice(entry.indexOf("\t") + 1);
    if (!entry.startsWith("160000")) listing.tracked.push(path);
    else if (isUtf8(onDisk(root, path)) && existsSync(join(root, shown(path), ".git"))) {
      const folder = join(root, shown(path));
      // Naming the repository stops git from falling back to the outer one when this one is broken.
      const inner = await listFiles(folder, {
        ...env,
        GIT_DIR: join(folder, ".git"),
        GIT_WORK_TREE: folder,
      });
      for (const kind of ["tracked", "untracked", "ignored"] as const) {
        for (const file of inner[kind]) listing[kind].push(`${path}/${file}`);
      }
    }
  }
  return listing;
}

export interface Selection {
  record: RawPath[];
  forget: RawPath[];
  /** Every path that was skipped, where `skipped` may sum up a folder. */
  unseen: RawPath[];
  skipped: Skipped[];
}

function readable(path: Buffer): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch (error) {
    if (errnoOf(error) === "EACCES" || errnoOf(error) === "ENOENT") return false;
    throw error;
  }
}

function objection(file: Buffer, stats: Stats, tracked: boolean): Skipped["reason"] | undefined {
  if (stats.size > SNAPSHOT_LIMITS[tracked ? "trackedFileBytes" : "untrackedFileBytes"])
    return "too_large";
  return stats.isFile() && !readable(file) ? "unreadable" : undefined;
}

/** Decides what to do with the recorded files that look `changed` and the files that are `fresh` to the snapshot. */
export function select(
  root: string,
  changed: RawPath[],
  fresh: RawPath[],
  tracked: Set<RawPath>,
): Selection {
  const selection: Selection = { record: [], forget: [], unseen: [], skipped: [] };
  const stat = statsUnder(root);
  const skip = (paths: RawPath[], as: RawPath, reason: Skipped["reason"]): void => {
    for (const path of paths) selection.unseen.push(path);
    selection.skipped.push({ path: shown(as), reason });
  };
  const sizeIfWanted = (path: RawPath): number | undefined => {
    const stats = stat(path);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
    const reason = objection(onDisk(root, path), stats, tracked.has(path));
    if (reason) skip([path], path, reason);
    return reason ? undefined : stats.size;
  };

  for (const path of changed)
    selection[sizeIfWanted(path) === undefined ? "forget" : "record"].push(path);

  const folders = new Map<RawPath, RawPath[]>();
  for (const path of fresh) {
    const top = path.slice(0, path.indexOf("/") + 1) || "./";
    if (path.endsWith("/")) skip([path], path, "nested_repository");
    else if (!folders.get(top)?.push(path)) folders.set(top, [path]);
  }
  for (const [top, paths] of folders) {
    const untracked = paths.filter((path) => !tracked.has(path));
    const crowded = untracked.length > SNAPSHOT_LIMITS.folderUntrackedFiles;
    if (crowded) skip(untracked, top, "too_many_files");
    let bytes = 0;
    const wanted = (crowded ? paths.filter((path) => tracked.has(path)) : paths).filter((path) => {
      const size = sizeIfWanted(path);
      bytes += size ?? 0;
      return size !== undefined;
    });
    if (bytes > SNAPSHOT_LIMITS.folderBytes) skip(wanted, top, "too_large");
    else for (const path of wanted) selection.record.push(path);
  }
  return selection;
}
