import type { Stats } from "node:fs";
import type { WatchedFile } from "./baseline.ts";
import type { ObjectStore } from "./object-store.ts";
import type { RawPath } from "./raw-path.ts";
import { type Entry, MODES } from "./snapshot.ts";
import { getMode, getSignature, type WorkTree } from "./work-tree.ts";

const MiB = 1024 * 1024;

export const SNAPSHOT_LIMITS = {
  untrackedFileBytes: 10 * MiB,
  trackedFileBytes: 100 * MiB,
  /** These two bound one top-level folder, such as dependencies that nobody has ignored. */
  folderUntrackedFiles: 10_000,
  folderBytes: 500 * MiB,
};

/** What was found when a file was last read, good for as long as it has this signature. */
export interface CachedFile {
  signature: string;
  entry: Entry;
}

export type FileState =
  | { kind: "absent" }
  | { kind: "skipped"; reason: "too_large" | "unreadable" }
  | { kind: "recorded"; entry: Entry; stats: Stats };

export interface RecordOptions {
  maxBytes: number;
  /** What the user's git has for the path. */
  tracked?: Omit<WatchedFile, "path">;
  cached?: CachedFile;
}

/** Finds out what is at a path, and copies it into the store unless it can be borrowed. */
export async function recordFile(
  store: ObjectStore,
  workTree: WorkTree,
  path: RawPath,
  options: RecordOptions,
): Promise<FileState> {
  const stats = workTree.stat(path);
  if (!stats || !getMode(stats)) return { kind: "absent" };

  const known = findKnownEntry(store, stats, options);
  if (known) return { kind: "recorded", entry: known, stats };
  if (stats.size > options.maxBytes) return { kind: "skipped", reason: "too_large" };

  const content = workTree.read(path);
  if (!content) return { kind: "skipped", reason: "unreadable" };

  const entry = await storeContent(store, content.bytes, content.stats, options.tracked);
  return { kind: "recorded", entry, stats: content.stats };
}

/** The file's entry, if that can be had without reading the file. */
function findKnownEntry(
  store: ObjectStore,
  stats: Stats,
  { tracked, cached }: Omit<RecordOptions, "maxBytes">,
): Entry | undefined {
  const signature = getSignature(stats);
  if (tracked?.isLazy && tracked.cleanSignature === signature) {
    const { gitId } = tracked;
    return { ...describe(stats), id: gitId, gitId, conversion: "filter" };
  }

  if (cached?.signature !== signature) return undefined;

  const { id, gitId, conversion } = cached.entry;
  if (conversion) return gitId === tracked?.gitId ? cached.entry : undefined;
  if (id === tracked?.gitId) return { ...describe(stats), id };
  return store.has(id) ? describeCopy(id, stats, tracked) : undefined;
}

async function storeContent(
  store: ObjectStore,
  bytes: Buffer,
  stats: Stats,
  tracked: RecordOptions["tracked"],
): Promise<Entry> {
  if (!tracked) return describeCopy(await store.write(bytes), stats, tracked);

  const id = store.hash(bytes);
  if (id === tracked.gitId) return { ...describe(stats), id };

  const withLf = removeCarriageReturns(bytes);
  if (withLf && store.hash(withLf) === tracked.gitId) {
    return { ...describe(stats), id, gitId: tracked.gitId, conversion: "crlf" };
  }
  return describeCopy(await store.write(bytes), stats, tracked);
}

function describe(stats: Stats): Pick<Entry, "mode" | "permissions"> {
  return { mode: getMode(stats) ?? MODES.file, permissions: stats.mode & 0o777 };
}

function describeCopy(id: string, stats: Stats, tracked: RecordOptions["tracked"]): Entry {
  const isClean = tracked?.cleanSignature === getSignature(stats);
  return { ...describe(stats), id, gitId: isClean ? tracked?.gitId : undefined };
}

/** Undefined unless every line ends in CRLF, for only then can the bytes be made again. */
function removeCarriageReturns(bytes: Buffer): Buffer | undefined {
  if (!bytes.includes("\r\n")) return undefined;

  const text = bytes.toString("latin1");
  return /(?<!\r)\n/.test(text) ? undefined : Buffer.from(text.replaceAll("\r\n", "\n"), "latin1");
}
