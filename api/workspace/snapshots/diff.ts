import { runGit } from "../git.ts";
import type { ChangeSet } from "./change-set.ts";
import { decodeList, type RawPath, toText } from "./raw-path.ts";
import type { Change, Skipped } from "./snapshot.ts";

const MAX_PATCH_BYTES = 1024 * 1024;

export interface ChangedFile {
  /** From the top of the work tree. */
  path: string;
  status: "added" | "modified" | "deleted";
  additions: number;
  deletions: number;
  binary: boolean;
  renamed_from?: string;
}

/** Changes as they are shown to people. */
export interface Diff {
  files: ChangedFile[];
  /** A unified diff. Binary files are only named. */
  patch: string;
  /** The patch stops early, at the end of a line. `files` is always whole. */
  truncated: boolean;
  /** Paths whose changes, if any, are not known or not shown. */
  skipped: Skipped[];
  others: string[];
  final: boolean;
}

export interface DiffOptions {
  /** Leaves every other file out of `files` and `patch`. */
  path?: string;
  maxBytes?: number;
}

export async function formatDiff(
  set: ChangeSet,
  { path: only, maxBytes = MAX_PATCH_BYTES }: DiffOptions = {},
): Promise<Diff> {
  const { before, after, git, others, final } = set;
  const changes = set.changes.filter(({ path }) => only === undefined || toText(path) === only);
  if (only !== undefined && changes.length === 0) {
    return { files: [], patch: "", truncated: false, skipped: [], others, final };
  }

  const pathspec = only === undefined ? [] : ["--", `:(top,literal)${only}`];
  const compare = ["diff-tree", "-r", "--no-renames", before, after];

  const [numstat, { bytes, cut }, renames] = await Promise.all([
    runGit([...compare, "-z", "--numstat"], git),
    runGit([...compare, "--patch", ...pathspec], { ...git, maxBytes }),
    findRenames(set),
  ]);

  const counts = new Map<RawPath, string[]>();
  for (const line of decodeList(numstat.bytes)) {
    counts.set(line.replace(/^\S+\t\S+\t/, ""), line.split("\t", 2));
  }

  const lost = new Set(set.lost);
  const files = changes.map((change): ChangedFile => {
    const [added, deleted] = counts.get(change.path) ?? [];
    const path = toText(change.path);
    const oldPath = renames.get(change.path);
    return {
      path,
      status: getStatus(change),
      additions: Number(added) || 0,
      deletions: Number(deleted) || 0,
      binary: added === "-" || lost.has(path),
      ...(oldPath !== undefined && { renamed_from: toText(oldPath) }),
    };
  });

  const skipped = [
    ...set.secrets.map((path): Skipped => ({ path, reason: "secret" })),
    ...set.lost.map((path): Skipped => ({ path, reason: "content_gone" })),
    ...set.skipped,
  ];
  const patch = bytes.toString("utf8", 0, bytes.lastIndexOf("\n") + 1);
  return { files, patch, truncated: cut, skipped, others, final };
}

function getStatus({ before, after }: Change): ChangedFile["status"] {
  if (!before) return "added";
  return after ? "modified" : "deleted";
}

/** The old path of each renamed file, by its new one. */
async function findRenames({
  before,
  after,
  git,
  changes,
}: ChangeSet): Promise<Map<RawPath, RawPath>> {
  const statuses = new Set(changes.map(getStatus));
  if (!statuses.has("added") || !statuses.has("deleted")) return new Map();

  const args = ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", before, after];
  const { bytes } = await runGit(args, git);

  const renames = bytes.toString("latin1").matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g);
  return new Map([...renames].map(([, oldPath = "", newPath = ""]) => [newPath, oldPath]));
}
