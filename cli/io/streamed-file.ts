// Files of this machine that go to a server or come from one, at any size.
import { randomUUID } from "node:crypto";
import { accessSync, constants, createReadStream, statSync } from "node:fs";
import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { EXIT, Failure } from "../failure.ts";
import { errnoOf, ignoreMissing, LIMITS, messageOf } from "../local.ts";
import { formatSize } from "./output.ts";
import { createReadError } from "./user-file.ts";

/** Refuses a file that cannot be uploaded, before anything is sent. A pipe passes. */
export function checkUpload(path: string): void {
  let size: number;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error("it is a folder");

    accessSync(path, constants.R_OK);
    size = stats.size;
  } catch (error) {
    throw createReadError(path, "the file", error);
  }

  if (size > LIMITS.file_bytes) {
    const detail = `Cannot upload ${path}: it is over ${formatSize(LIMITS.file_bytes)}.`;
    throw new Failure(detail, EXIT.failed, { code: "too_large" });
  }
}

/** Yields a file's bytes. The file is opened only once they are asked for. */
export async function* readUpload(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path);
}

/**
 * Writes a download to `path`, whole or not at all. A file that is there keeps its permissions,
 * and a new one gets `mode`. Returns its size in bytes.
 */
export async function saveDownload(
  path: string,
  chunks: AsyncIterable<Uint8Array>,
  mode = 0o666,
): Promise<number> {
  let size = 0;
  async function* countBytes(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      size += chunk.length;
      yield chunk;
    }
  }

  try {
    const old = await stat(path).catch(ignoreMissing);

    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (old && !old.isFile()) await writeFile(path, countBytes());
    else await replaceFile(old ? await realpath(path) : path, countBytes(), old?.mode, mode);
    return size;
  } catch (error) {
    if (!(error instanceof Object && "syscall" in error)) throw error;

    const cause = errnoOf(error) === "ENOENT" ? "its folder does not exist" : messageOf(error);
    throw new Failure(`Cannot write ${path}: ${cause}.`);
  }
}

async function replaceFile(
  path: string,
  chunks: AsyncIterable<Uint8Array>,
  oldMode: number | undefined,
  newMode: number,
): Promise<void> {
  const draftPath = join(dirname(path), `.chi-${randomUUID()}.tmp`);
  const draft = await open(draftPath, "wx", newMode);

  try {
    if (oldMode !== undefined) await draft.chmod(oldMode & 0o777);
    await writeFile(draft, chunks);
    await rename(draftPath, path);
  } finally {
    await draft.close();
    await rm(draftPath, { force: true });
  }
}
