// Reads a private git folder's refs as plain files. The sandbox may have put anything there, so no
// link is followed, sizes are limited, and only names and object ids come out.
import { hasErrorCode } from "../../../base/errors.ts";
import { HeldFolder } from "../../confined-files.ts";
import type { WorktreeRecord } from "../record.ts";
import { getPrivateGitDir } from "./layout.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 32;
const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
/** Each of these may hold changes that git has put aside until it is done. */
export const UNFINISHED = ["rebase-merge", "rebase-apply", "MERGE_AUTOSTASH"];

export interface PrivateRefs {
  /** Object ids by name. A detached HEAD is among them. */
  refs: Map<string, string>;
  /** The ref that HEAD names, unless it is detached. */
  current?: string;
  /** A rebase or a merge has yet to finish. */
  isUnfinished: boolean;
}

export async function readPrivateRefs(record: WorktreeRecord): Promise<PrivateRefs> {
  const top = await HeldFolder.open(getPrivateGitDir(record));
  try {
    const entries = await top.list();
    const readIfFile = (name: string): Promise<string> | string =>
      entries.some((entry) => entry.name === name && entry.isFile()) ? readText(top, name) : "";

    // Loose refs are read first: git packs a ref before it deletes the file.
    const refs = new Map<string, string>();
    if (entries.some((entry) => entry.name === "refs" && entry.isDirectory())) {
      await addLooseRefs(refs, top, ["refs"]);
    }
    for (const line of (await readIfFile("packed-refs")).split("\n")) {
      const [id = "", name] = line.split(" ");
      if (name && OBJECT_ID.test(id) && !refs.has(name)) refs.set(name, id);
    }

    const head = await readIfFile("HEAD");
    if (OBJECT_ID.test(head)) refs.set("HEAD", head);

    const isUnfinished = entries.some(({ name }) => UNFINISHED.includes(name));
    return { refs, current: /^ref: (.*)$/.exec(head)?.[1], isUnfinished };
  } finally {
    await top.close();
  }
}

async function addLooseRefs(
  refs: Map<string, string>,
  parent: HeldFolder,
  names: string[],
): Promise<void> {
  const folder = await parent.openFolder(names.at(-1) ?? "");
  try {
    for (const entry of await folder.list()) {
      const path = [...names, entry.name];
      if (entry.isDirectory() && path.length < MAX_DEPTH) await addLooseRefs(refs, folder, path);
      if (!entry.isFile() || entry.name.endsWith(".lock")) continue;

      const id = await readText(folder, entry.name);
      if (OBJECT_ID.test(id)) refs.set(path.join("/"), id);
    }
  } finally {
    await folder.close();
  }
}

async function readText(folder: HeldFolder, name: string): Promise<string> {
  try {
    const { handle, stats } = await folder.openFile(name);
    const buffer = Buffer.alloc(Math.min(stats.size, MAX_FILE_BYTES));

    const { bytesRead } = await handle.read(buffer).finally(() => handle.close());
    return buffer.toString("utf8", 0, bytesRead).trim();
  } catch (error) {
    // A command that is still running has deleted it.
    if (hasErrorCode(error, "ENOENT")) return "";
    throw error;
  }
}
