// What a file tool is about to overwrite is saved first, whether or not git ignores it.

import { relative } from "node:path";
import { resolveLinks } from "../confined-files.ts";
import { isWithin } from "../folder.ts";
import { appendWrites, syncJournal, type Write } from "./journals.ts";
import type { Scope } from "./place.ts";
import { type RawPath, toRawPath } from "./raw-path.ts";
import { type FileState, recordFile, SNAPSHOT_LIMITS } from "./record-file.ts";
import { type WorkTree, withWorkTree } from "./work-tree.ts";

/** The parts of a write that say who made it. */
export function describeWriter(
  { owner, root }: Scope,
  turn: string,
  call: string,
): Pick<Write, "session" | "parent" | "turn" | "call" | "root"> {
  return { session: owner.sessionId, parent: owner.parentId, turn, call, root };
}

/** Saves the files at these absolute paths, and returns the writes to pass to `finishWrites`. */
export async function startWrites(
  scope: Scope,
  { turn, call }: Pick<Write, "turn" | "call">,
  paths: readonly string[],
): Promise<Write[]> {
  const writer = describeWriter(scope, turn, call);
  const writes: Write[] = [];

  await withWorkTree(scope.root, async (workTree) => {
    for (const given of paths) {
      const state = await saveFile(scope, workTree, await resolveLinks(given));
      writes.push({ ...writer, beforeSince: 0, ...state, at: Date.now() });
    }
  });

  // The tool syncs the new content, so a power cut must not lose the only copy of the old.
  const saved = writes.flatMap(({ before }) => before?.id ?? []);
  await scope.store.sync(saved);
  appendWrites(scope, writes);
  if (saved.length > 0) await syncJournal(scope, "writes");
  return writes;
}

async function saveFile(
  scope: Scope,
  workTree: WorkTree,
  realPath: string,
): Promise<Pick<Write, "path"> & Partial<Write>> {
  const inside = toRawPath(relative(scope.root, realPath));
  const isCovered =
    isWithin(realPath, scope.root) && !/(^|\/)\.git(\/|$)/i.test(inside) && scope.covers(inside);
  if (!isCovered) return { path: toRawPath(realPath), skipped: "outside_folder" };

  const path = workTree.respell(inside);
  const state = await record(scope, workTree, path);

  if (state.kind === "skipped") return { path, skipped: state.reason };
  if (state.kind === "absent")
    return { path, beforeSince: workTree.listFolderTimes(path)[0]?.time ?? 0 };
  return { path, before: state.entry, beforeSince: state.stats.ctimeMs };
}

/** Notes what the writes have left on the disk. */
export async function finishWrites(scope: Scope, writes: readonly Write[]): Promise<void> {
  const finished: Write[] = [];

  await withWorkTree(scope.root, async (workTree) => {
    for (const write of writes.filter(({ skipped }) => !skipped)) {
      const state = await record(scope, workTree, write.path);
      const after = state.kind === "recorded" ? state.entry : undefined;
      const skipped = state.kind === "skipped" ? state.reason : undefined;
      finished.push({ ...write, after, skipped, isDone: true, at: Date.now() });
    }
  });
  appendWrites(scope, finished);
}

function record({ store }: Scope, workTree: WorkTree, path: RawPath): Promise<FileState> {
  return recordFile(store, workTree, path, { maxBytes: SNAPSHOT_LIMITS.trackedFileBytes });
}
