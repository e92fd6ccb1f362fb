import { rmSync, type Stats } from "node:fs";
import { join, relative } from "node:path";
import { withLock } from "../../store/file-lock.ts";
import { ignoreGitError, readGitBytes } from "../git.ts";
import {
  type Baseline,
  checkBaseline,
  createBaseline,
  getBaselineCall,
  getBaselineDir,
  readBaseline,
  readCache,
  writeCache,
} from "./baseline.ts";
import { createPause } from "./pause.ts";
import type { Scope } from "./place.ts";
import { decodeList, foldCase, type RawPath, toText } from "./raw-path.ts";
import { type CachedFile, type RecordOptions, recordFile, SNAPSHOT_LIMITS } from "./record-file.ts";
import {
  type Entry,
  matchPaths,
  mergeSkipped,
  parseEntry,
  type SkipReason,
  type Snapshot,
  sortByPath,
} from "./snapshot.ts";
import { getSignature, type WorkTree, withWorkTree } from "./work-tree.ts";

const LOCK_TIMEOUT_MS = 120_000;

/** A baseline of a larger index than this is made anew only once the files have drifted. */
const SMALL_INDEX_BYTES = 1024 * 1024;
const DRIFT = { files: 500, bytes: 1024 * 1024 };

export interface SnapshotOptions {
  /** Follow what the user has committed or checked out since the last snapshot. */
  renew?: "if_cheap" | "always";
  /** Paths to record even if git ignores them. */
  include?: readonly RawPath[];
}

/** A path that may not be as the baseline has it. */
interface Candidate extends Pick<RecordOptions, "tracked"> {
  path: RawPath;
  base?: Entry;
}

interface Status {
  candidates: Candidate[];
  ignored: RawPath[];
  nestedRepositories: RawPath[];
}

type Cache = Map<RawPath, CachedFile>;

/** Records a repository's work tree. With a baseline at hand, it runs one `git status`. */
export function takeSnapshot(scope: Scope, options: SnapshotOptions = {}): Promise<Snapshot> {
  const dir = getBaselineDir(scope);

  const take = async (workTree: WorkTree): Promise<Snapshot> => {
    // Left by a git that was killed.
    rmSync(join(dir, "index.lock"), { force: true });

    const cachePath = join(dir, "files.json");
    const cache: Cache = new Map(readCache<Array<[RawPath, CachedFile]>>(cachePath));
    const { baseline, status } = await compareWithBaseline(scope, workTree, cache, options.renew);

    const isIgnored = matchPaths(status.ignored);
    const included = (options.include ?? []).filter(isIgnored).map((path) => ({ path }));
    const recorder = new Recorder(scope, workTree, cache);
    await recorder.record([...included, ...status.candidates, ...listWatched(baseline)]);

    if (workTree.ignoresCase) await recorder.record(await findRenamedInCase(scope, status));
    for (const path of status.nestedRepositories) recorder.skipFolder(path, "nested_repository");

    if (recorder.hasReadFiles) writeCache(cachePath, [...recorder.nextCache]);
    return recorder.finish(baseline, status.ignored);
  };

  return withLock(join(dir, "lock"), () => withWorkTree(scope.root, take), LOCK_TIMEOUT_MS);
}

/** Records only these paths. It is all that is known of a folder that is no repository. */
export function snapshotPaths(scope: Scope, paths: readonly RawPath[]): Promise<Snapshot> {
  return withWorkTree(scope.root, async (workTree) => {
    const recorder = new Recorder(scope, workTree, new Map());
    await recorder.record(paths.map((path) => ({ path })));
    return recorder.finish({ borrowed: [] }, []);
  });
}

async function compareWithBaseline(
  scope: Scope,
  workTree: WorkTree,
  cache: Cache,
  renew: SnapshotOptions["renew"],
): Promise<{ baseline: Baseline; status: Status }> {
  const old = readBaseline(getBaselineDir(scope));
  const age = old && renew ? checkBaseline(scope, old) : "same";
  const isWorthRenewing =
    age === "replaced" || (age === "newer" && (renew === "always" || hasSmallIndex(old)));

  if (old && !isWorthRenewing) {
    // A damaged baseline is made anew. If git itself is the trouble, that fails too and says why.
    const status = await readStatus(scope, old).catch(ignoreGitError);
    const isOutdated = status && age === "newer" && hasDrifted(workTree, cache, status);
    if (status && !isOutdated) return { baseline: old, status };
  }

  const baseline = await createBaseline(scope, workTree);
  return { baseline, status: await readStatus(scope, baseline) };
}

function hasSmallIndex(baseline: Baseline | undefined): boolean {
  return baseline !== undefined && baseline.userIndex.bytes < SMALL_INDEX_BYTES;
}

/** Whether much differs from the baseline, which the user's git may well have by now. */
function hasDrifted(workTree: WorkTree, cache: Cache, { candidates }: Status): boolean {
  const suspects = candidates.filter(({ path, base }) => base || !cache.has(path));
  if (suspects.length > DRIFT.files) return true;

  let unreadBytes = 0;
  for (const { path } of candidates) {
    const stats = workTree.stat(path);
    if (stats && cache.get(path)?.signature !== getSignature(stats)) unreadBytes += stats.size;
  }
  return unreadBytes > DRIFT.bytes;
}

async function readStatus(scope: Scope, { excludesFile }: Baseline): Promise<Status> {
  const { cwd, env } = getBaselineCall(scope);
  const excludes = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "core.excludesFile",
    GIT_CONFIG_VALUE_0: excludesFile,
  };
  const folder = relative(scope.root, scope.owner.sandbox?.folder ?? scope.root);
  const pathspecs = folder ? [`:(literal)${folder}`] : [];

  const args = ["status", "--porcelain=v2", "-z", "-uall", "--ignored=matching", "--no-renames"];
  const output = await readGitBytes([...args, "--", ...pathspecs], {
    cwd,
    env: { ...env, ...excludes },
  });

  const status: Status = { candidates: [], ignored: [], nestedRepositories: [] };
  for (const line of decodeList(output)) {
    const path = line.slice(2);

    if (line.startsWith("!")) status.ignored.push(path);
    else if (line.startsWith("1")) status.candidates.push(parseChanged(line));
    else if (path.endsWith("/")) status.nestedRepositories.push(path);
    else status.candidates.push({ path });
  }
  return status;
}

/** Reads `1 XY SUBMODULE HEAD_MODE INDEX_MODE DISK_MODE HEAD_ID INDEX_ID PATH`. */
function parseChanged(line: string): Candidate {
  const [, , , mode, , , id = "", , ...words] = line.split(" ");
  return { path: words.join(" "), base: parseEntry(mode, id), tracked: { gitId: id } };
}

function listWatched({ watched }: Baseline): Candidate[] {
  return watched.map((tracked) => ({ path: tracked.path, tracked }));
}

/** Where the disk ignores case, git still finds `a.ts` after it was renamed to `A.ts`. */
async function findRenamedInCase(scope: Scope, { candidates }: Status): Promise<Candidate[]> {
  const untracked = candidates.filter(({ base }) => !base);
  const newNames = new Set(untracked.map(({ path }) => foldCase(path)));
  if (newNames.size === 0) return [];

  const output = await readGitBytes(["ls-files", "-z", "--stage"], getBaselineCall(scope));
  return decodeList(output).flatMap((line) => {
    const path = line.slice(line.indexOf("\t") + 1);
    const [mode, id = ""] = line.split(" ", 2);
    if (!newNames.has(foldCase(path))) return [];
    return [{ path, base: parseEntry(mode, id), tracked: { gitId: id } }];
  });
}

/** Reads candidates into a snapshot, within the limits. */
class Recorder {
  readonly nextCache: Cache = new Map();
  hasReadFiles = false;
  private readonly files = new Map<RawPath, Snapshot["files"][number]>();
  private readonly unseen: RawPath[] = [];
  private readonly skipped: Snapshot["skipped"] = [];
  private readonly pause = createPause();

  constructor(
    private readonly scope: Scope,
    private readonly workTree: WorkTree,
    private readonly cache: Cache,
  ) {}

  /** Of two candidates for one path, the later counts. */
  async record(candidates: readonly Candidate[]): Promise<void> {
    const byPath = new Map(candidates.map((candidate) => [candidate.path, candidate]));
    const folders = new Map<RawPath, Candidate[]>();

    for (const candidate of sortByPath(byPath.values())) {
      const { path, tracked } = candidate;
      if (!this.scope.covers(path)) continue;

      const top = path.slice(0, path.indexOf("/") + 1) || "./";
      if (tracked) await this.recordOne(candidate);
      else if (folders.has(top)) folders.get(top)?.push(candidate);
      else folders.set(top, [candidate]);
    }

    for (const [top, untracked] of folders) await this.recordUntracked(top, untracked);
  }

  skipFolder(path: RawPath, reason: SkipReason): void {
    // git may have come upon the name through a link that was swapped in.
    if (!this.scope.covers(path) || !this.workTree.stat(path.slice(0, -1))) return;

    this.unseen.push(path);
    this.skipped.push({ path: toText(path), reason });
  }

  finish(base: Pick<Snapshot, "tree" | "borrowed" | "submodules">, ignored: RawPath[]): Snapshot {
    const { tree, borrowed, submodules } = base;
    const unseen = [...ignored, ...this.unseen];
    const files = sortByPath(this.files.values());
    return { tree, files, unseen, skipped: mergeSkipped(this.skipped), borrowed, submodules };
  }

  private async recordUntracked(top: RawPath, candidates: Candidate[]): Promise<void> {
    const reason = this.findExcess(candidates);
    if (!reason) {
      for (const candidate of candidates) await this.recordOne(candidate);
      return;
    }

    // One name each, so that a tracked file there that is deleted is still seen to be.
    for (const { path } of candidates) this.unseen.push(path);
    this.skipped.push({ path: toText(top), reason });
  }

  private findExcess(candidates: Candidate[]): SkipReason | undefined {
    const { folderUntrackedFiles, folderBytes, untrackedFileBytes } = SNAPSHOT_LIMITS;
    if (candidates.length > folderUntrackedFiles) return "too_many_files";
    if (candidates.length * untrackedFileBytes <= folderBytes) return undefined;

    let newBytes = 0;
    for (const { path } of candidates) {
      const size = this.cache.has(path) ? 0 : (this.workTree.stat(path)?.size ?? 0);
      if (size <= untrackedFileBytes) newBytes += size;
    }
    return newBytes > folderBytes ? "too_large" : undefined;
  }

  private async recordOne({ path, base, tracked }: Candidate): Promise<void> {
    const maxBytes = SNAPSHOT_LIMITS[tracked ? "trackedFileBytes" : "untrackedFileBytes"];
    const options = { maxBytes, tracked, cached: this.cache.get(path) };
    const startedAt = Date.now();
    const state = await recordFile(this.scope.store, this.workTree, path, options);
    await this.pause();

    if (state.kind === "absent") {
      this.files.set(path, { path, base });
    } else if (state.kind === "skipped") {
      this.files.set(path, { path, base, isSkipped: true });
      this.skipped.push({ path: toText(path), reason: state.reason });
    } else {
      this.files.set(path, { path, base, entry: state.entry });
      if (hasSettled(state.stats, startedAt)) this.remember(path, state.stats, state.entry);
    }
  }

  private remember(path: RawPath, stats: Stats, entry: Entry): void {
    if (entry.conversion === "filter") return;

    const signature = getSignature(stats);
    this.nextCache.set(path, { signature, entry });
    this.hasReadFiles ||= this.cache.get(path)?.signature !== signature;
  }
}

/** A file that changed within one tick of the disk's clock could change again and look the same. */
function hasSettled({ ctimeMs }: Stats, readAt: number): boolean {
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return readAt - ctimeMs > tickMs;
}
