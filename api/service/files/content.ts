// Reads and writes one file of a session's folder for a caller.
import { constants, fstatSync, lstatSync, renameSync, type Stats } from "node:fs";
import { access as checkPermission, type FileHandle, rm } from "node:fs/promises";
import { join } from "node:path";
import { ignoreMissing } from "../../base/errors.ts";
import type { FileEntry } from "../../contract/files.ts";
import { Refusal } from "../../contract/refusal.ts";
import {
  type ConfinedFile,
  NotAFileError,
  openConfinedFile,
  withConfinedTarget,
} from "../../workspace/confined-files.ts";
import type { Api } from "../api.ts";
import {
  createForbiddenError,
  explainFileErrors,
  FileAccess,
  quotePath,
  type RequestedPath,
} from "./access.ts";
import { describeEntry, getEtag } from "./entry.ts";
import { fillSpool, readSpool, withSpool } from "./spool.ts";

const CHUNK_BYTES = 64 * 1024;

/** What the caller expects of the file. Each is a list of ETags, in which `*` stands for any. */
export interface Conditions {
  ifMatch?: string[];
  ifNoneMatch?: string[];
}

export interface OpenedFile {
  size: number;
  etag: string;
  /** Yields the bytes from `start` up to, and not with, `end`. Throws if the file shrinks. */
  read(start: number, end: number): AsyncIterable<Uint8Array>;
  close(): Promise<void>;
}

/** Opens a file for a download. The caller closes it. */
export function openFile(
  api: Api,
  id: string,
  given: string,
  conditions: Conditions,
): Promise<OpenedFile> {
  return explainFileErrors(given, async () => {
    const access = await FileAccess.open(api, id);
    const requested = await access.request(given, "read");
    const { handle, stats } = await openChecked(access, requested, given, conditions);

    return {
      size: stats.size,
      etag: getEtag(stats),
      read: (start, end) => readRange(handle, start, end),
      close: () => handle.close(),
    };
  });
}

/** Creates or replaces a file, whole or not at all. A refusal comes before `body` is read. */
export function saveFile(
  api: Api,
  id: string,
  given: string,
  body: AsyncIterable<Uint8Array>,
  conditions: Conditions,
): Promise<FileEntry> {
  return explainFileErrors(given, async () => {
    if (given.endsWith("/")) throw createNotAFileError(given);

    const access = await FileAccess.open(api, id);
    const requested = await access.request(given, "write");
    await checkTarget(access, requested, given, conditions);

    return withSpool(api.store.stateDir, async (spool) => {
      // With no name, it cannot outlast a process that is killed.
      await rm(spool.path);
      await fillSpool(spool, body);

      // The upload may have taken minutes.
      const old = await checkTarget(access, requested, given, conditions);
      const like = old && { uid: old.uid, gid: old.gid, mode: old.mode & 0o777 };

      return withConfinedTarget(requested.path, requested.judge, (folder, name) =>
        folder.writeDraft(readSpool(spool), like, async (draftPath, draft) => {
          // In one tick, so that of two uploads with the same condition only one meets it.
          const target = folder.pathTo(name);
          checkConditions(given, lstatSync(target, { throwIfNoEntry: false }), conditions);
          renameSync(draftPath, target);

          return describeEntry(access.dir, join(folder.realPath, name), fstatSync(draft.fd));
        }),
      );
    });
  });
}

/** Returns the file that an upload would replace, if there is one, or refuses the upload. */
async function checkTarget(
  access: FileAccess,
  requested: RequestedPath,
  given: string,
  conditions: Conditions,
): Promise<Stats | undefined> {
  const old = await openChecked(access, requested, given, conditions).catch(ignoreMissing);
  if (!old) {
    checkConditions(given, undefined, conditions);
    return undefined;
  }

  await old.handle.close();
  await checkPermission(old.realPath, constants.W_OK);
  return old.stats;
}

/** Opens a file, and refuses it for what only the open file can tell. */
async function openChecked(
  access: FileAccess,
  { path, judge }: RequestedPath,
  given: string,
  conditions: Conditions,
): Promise<ConfinedFile> {
  const file = await openConfinedFile(path, judge).catch((error) => {
    throw error instanceof NotAFileError ? createNotAFileError(given) : error;
  });

  try {
    if (await access.isChiFile(file.stats)) {
      throw createForbiddenError(given, "is a hard link to one of chi's own files");
    }

    checkConditions(given, file.stats, conditions);
    return file;
  } catch (error) {
    await file.handle.close();
    throw error;
  }
}

function checkConditions(given: string, stats: Stats | undefined, conditions: Conditions): void {
  const etag = stats && getEtag(stats);
  const matches = (etags: string[]): boolean =>
    etag !== undefined && (etags.includes("*") || etags.includes(etag));

  if (conditions.ifMatch && !matches(conditions.ifMatch)) {
    const detail = `${quotePath(given)} does not have the ETag in If-Match. Download it again.`;
    throw new Refusal("file_changed", detail);
  }
  if (conditions.ifNoneMatch && matches(conditions.ifNoneMatch)) {
    const detail = `${quotePath(given)} exists. Leave out If-None-Match to replace it.`;
    throw new Refusal("file_changed", detail);
  }
}

function createNotAFileError(given: string): Refusal {
  return new Refusal("bad_path", `${quotePath(given)} is a folder or a special file. Name a file.`);
}

async function* readRange(
  handle: FileHandle,
  start: number,
  end: number,
): AsyncGenerator<Uint8Array> {
  for (let position = start; position < end; ) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - position));
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) throw new Error("The file shrank while it was being downloaded.");

    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
