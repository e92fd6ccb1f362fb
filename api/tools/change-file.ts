// The one way in which a tool changes a file: lock it, check that the model has seen it, work out
// the new content, save that, and report what changed.
import { constants } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { hasErrorCode, ignoreMissing } from "../base/errors.ts";
import { blobId } from "../store/blobs.ts";
import type { ConfinedFile, HeldFolder } from "../workspace/confined-files.ts";
import { explainErrors, inspect, openFile, suggestPath, withWriteTarget } from "./file-access.ts";
import { createFile, isStillInPlace, saveFile } from "./save-file.ts";
import type { ToolContext, ToolResult } from "./tool.ts";
import { type ChangeScope, recordSighting, refuseIfOutdated } from "./unseen-changes.ts";

export const MAX_FILE_BYTES = 8 * 1024 * 1024;
const LOCK_WAIT_MS = 30_000;
const MAX_PAUSE_MS = 20;

export interface NewContent {
  bytes: Buffer;
  /** What to tell the model. */
  text: string;
  /** The first line whose number has changed, if any has. */
  movedFrom?: number;
}

/** Its functions must be pure, because they may be called more than once. */
export interface Change {
  path: string;
  scope: ChangeScope;
  /** Without `mayShow`, an error must not quote the file. */
  update(before: Buffer, mayShow: boolean): NewContent;
  /** Absent when the file must exist. */
  create?(): NewContent;
}

interface Plan extends NewContent {
  before?: Buffer;
}

/** Returns the diff that `changeFile` would make, for the person who is asked to approve it. */
export function previewChange(change: Change, context: ToolContext): Promise<string> {
  const { path } = change;
  const { workspace } = context;

  return explainErrors(path, context, async () => {
    const file = await openFile(path, "write", workspace).catch(ignoreMissing);
    const { before, bytes } = file
      ? await planUpdate(change, file, context).finally(() => file.handle.close())
      : await planCreation(change, context);

    const { diffFile } = await import("./change-report.ts");
    return diffFile(workspace.formatPath(path), before, bytes);
  });
}

/** Reads, changes and saves a file, while no other session, in any worker, does the same to it. */
export function changeFile(change: Change, context: ToolContext): Promise<ToolResult> {
  const { path } = change;

  return explainErrors(path, context, async () => {
    // This comes first, because taking hold of the target creates its folders.
    const isPossible = change.create || (await exists(path, context));
    if (!isPossible) throw await createMissingError(path, context);

    const deadline = Date.now() + LOCK_WAIT_MS;
    for (let pause = 1; Date.now() < deadline; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
      context.signal.throwIfAborted();

      const result = await withWriteTarget(path, context.workspace, async (folder, name) => {
        const plan = await tryChange(change, folder, name, context);
        return plan && createResult(change, plan, join(folder.realPath, name), context);
      });
      if (result) return result;

      await sleep(pause);
    }

    throw new Error(`Another program keeps ${path} locked. Try again when it has finished.`);
  });
}

/** Returns undefined when another writer came first, and the change must be worked out again. */
async function tryChange(
  change: Change,
  folder: HeldFolder,
  name: string,
  context: ToolContext,
): Promise<Plan | undefined> {
  const file = await folder.openFile(name, constants.O_RDWR).catch(ignoreMissing);
  if (!file) {
    const plan = await planCreation(change, context);
    return (await createFile(folder, name, plan.bytes)) ? plan : undefined;
  }

  try {
    // The lock's last holder may have renamed a new file over the one that was opened here.
    const target = { folder, name, handle: file.handle, stats: file.stats };
    if (!lock(file.handle) || !(await isStillInPlace(target))) return undefined;

    const plan = await planUpdate(change, file, context);
    const isSaved = await saveFile(target, plan.before, plan.bytes, context.sessionDir);
    return isSaved ? plan : undefined;
  } finally {
    await file.handle.close();
  }
}

function lock(handle: FileHandle): boolean {
  try {
    return tryLock(handle.fd);
  } catch (error) {
    // Some network disks have no locks, and their files must still be editable.
    if (hasErrorCode(error, "ENOLCK", "ENOTSUP", "ENOSYS", "EINVAL")) return true;
    throw error;
  }
}

async function exists(path: string, { workspace }: ToolContext): Promise<boolean> {
  return (await inspect(path, workspace).catch(ignoreMissing)) !== undefined;
}

async function createMissingError(path: string, context: ToolContext): Promise<Error> {
  const name = context.workspace.formatPath(path);
  const suggestion = await suggestPath(path, context);
  return new Error(`${name} does not exist. Check the path, or create it with write.${suggestion}`);
}

async function planCreation({ path, create }: Change, context: ToolContext): Promise<Plan> {
  if (!create) throw await createMissingError(path, context);
  return create();
}

async function planUpdate(
  change: Change,
  { handle, stats, realPath }: ConfinedFile,
  context: ToolContext,
): Promise<Plan & { before: Buffer }> {
  if (stats.size > MAX_FILE_BYTES) {
    const advice = "Change it with execute (sed, or a script).";
    throw new Error(`${change.path} is over ${MAX_FILE_BYTES / 2 ** 20} MiB. ${advice}`);
  }

  const before = await handle.readFile();
  const path = context.workspace.formatPath(realPath);
  const mayShow = await mayReadUnasked(change.path, context);
  const current = { path, bytes: before, changeTime: stats.ctimeMs, mayShow };
  await refuseIfOutdated(current, change.scope, context);

  return { ...change.update(before, mayShow), before };
}

async function mayReadUnasked(path: string, { session }: ToolContext): Promise<boolean> {
  return !session || (await session.judgeRead(path)).verdict === "allow";
}

async function createResult(
  { path, scope }: Change,
  { before, bytes, text, movedFrom }: Plan,
  realPath: string,
  context: ToolContext,
): Promise<ToolResult> {
  const { workspace } = context;
  const { describeLostLines, diffFile, formatChangedLines } = await import("./change-report.ts");
  const isEdit = scope.kind !== "file";

  const facts = {
    path: workspace.formatPath(realPath),
    by: isEdit ? "edit" : "write",
    previous_version: before && isEdit ? blobId(before) : undefined,
    moved_from: movedFrom,
  };
  const seen = await recordSighting(bytes, facts, context);

  const summary = text + (before ? describeLostLines(before, bytes) : "");
  // A new file holds only what the model wrote.
  if (before && !(await mayReadUnasked(path, context))) return { text: summary, seen };

  const diff = await diffFile(workspace.formatPath(path), before, bytes);
  const lines = isEdit ? formatChangedLines(diff) : "";
  return { text: lines ? `${summary}\n${lines}` : summary, diff, seen };
}
