import { constants } from "node:fs";
import { type FileHandle, link, mkdir, readlink, realpath, rename, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { errnoOf } from "../base/errors.ts";
import { openRegular } from "../base/regular-file.ts";
import { saveFile, viaDraft } from "./save-file.ts";
import { getEncoding, isBinary } from "./text-encoding.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

export const MAX_FILE_BYTES = 8 * 1024 * 1024;
const LOCK_PATIENCE_MS = 30_000;

export interface Changed {
  bytes: Buffer;
  /** What to tell the model. */
  text: string;
}

/** Works out new content from the old (undefined when there is no file). Pure: it may be called more than once. */
export type Change = (before: Buffer | undefined) => Changed;

/** The diff that `changeFile` would make. */
export function previewChange(path: string, change: Change, context: ToolContext): Promise<string> {
  return context.workspace.explainErrors(path, async () => {
    const handle = await openRegular(path).catch(unlessMissing);
    try {
      const before = handle && (await readWhole(path, handle));
      return await diffOf(context.workspace.formatPath(path), before, change(before).bytes);
    } finally {
      await handle?.close();
    }
  });
}

/** Reads, changes and saves a file, while no other session, in any worker, does the same to it. */
export function changeFile(
  path: string,
  change: Change,
  context: ToolContext,
): Promise<ToolResult> {
  return context.workspace.explainErrors(path, async () => {
    const deadline = Date.now() + LOCK_PATIENCE_MS;
    for (let pause = 1; Date.now() < deadline; pause = Math.min(pause * 2, 20)) {
      context.signal.throwIfAborted();
      const target = await followLinks(path);
      const handle = await openRegular(target, constants.O_RDWR).catch(unlessMissing);
      const done = handle
        ? await update(target, handle, change, context).finally(() => handle.close())
        : await create(target, change);
      if (done)
        return {
          text: done.text,
          diff: await diffOf(context.workspace.formatPath(path), done.before, done.bytes),
        };
      await sleep(pause);
    }
    throw new Error(`Another program keeps ${path} locked. Try again when it has finished.`);
  });
}

function unlessMissing(error: unknown): undefined {
  if (errnoOf(error) !== "ENOENT") throw error;
  return undefined;
}

/** Where a write to `path` lands, also when it is a link to a file that does not exist yet. */
async function followLinks(path: string): Promise<string> {
  const real = await realpath(path).catch(unlessMissing);
  if (real !== undefined) return real;
  const folder = await followLinks(dirname(path));
  const name = join(folder, basename(path));
  // EINVAL: it has just been created, and is no link.
  const target = await readlink(name).catch((error) =>
    errnoOf(error) === "EINVAL" ? undefined : unlessMissing(error),
  );
  if (target === undefined) return name;
  // Only the system can follow `..`, so a target with one must lead to a folder that exists.
  const next = isAbsolute(target) ? target : `${folder}/${target}`;
  return followLinks(
    next.split("/").includes("..") ? join(await realpath(dirname(next)), basename(next)) : next,
  );
}

async function readWhole(path: string, handle: FileHandle): Promise<Buffer> {
  if ((await handle.stat()).size <= MAX_FILE_BYTES) return handle.readFile();
  throw new Error(
    `${path} is over ${MAX_FILE_BYTES / 2 ** 20} MiB. Change it with execute (sed, or a script).`,
  );
}

/** Undefined when another writer came first, and the change must be worked out again. */
type Attempt = Promise<(Changed & { before?: Buffer }) | undefined>;

async function update(
  path: string,
  handle: FileHandle,
  change: Change,
  { sessionDir }: ToolContext,
): Attempt {
  if (!lock(handle)) return undefined;
  const [stats, current] = await Promise.all([handle.stat(), stat(path).catch(unlessMissing)]);
  // The lock's last holder may have renamed a new file over the one that was opened here.
  if (stats.ino !== current?.ino) return undefined;
  const before = await readWhole(path, handle);
  const changed = change(before);
  if (!changed.bytes.equals(before))
    await saveFile(path, { handle, stats, bytes: before }, changed.bytes, sessionDir);
  return { ...changed, before };
}

function lock(handle: FileHandle): boolean {
  try {
    return tryLock(handle.fd);
  } catch (error) {
    // Some network disks have no locks; their files must still be editable.
    if (["ENOLCK", "ENOTSUP", "ENOSYS", "EINVAL"].includes(errnoOf(error) ?? "")) return true;
    throw error;
  }
}

async function create(path: string, change: Change): Attempt {
  const changed = change(undefined);
  await mkdir(dirname(path), { recursive: true });
  let isFirst = true;
  // Unlike a rename, a link fails if the file has appeared meanwhile. Not every disk has links.
  await viaDraft(path, changed.bytes, undefined, (draft) =>
    link(draft, path).catch(async (error) => {
      if (errnoOf(error) === "EEXIST") isFirst = false;
      else await rename(draft, path);
    }),
  );
  return isFirst ? changed : undefined;
}

async function diffOf(name: string, before: Buffer | undefined, after: Buffer): Promise<string> {
  if (before?.equals(after)) return "";
  if (isBinary(after) || (before && isBinary(before))) return `Binary file ${name} differs\n`;
  const text = (bytes: Buffer): string =>
    new TextDecoder(getEncoding(bytes).encoding, { ignoreBOM: true }).decode(bytes);
  const { unifiedDiff } = await import("./unified-diff.ts");
  return unifiedDiff(name, before && text(before), text(after));
}
