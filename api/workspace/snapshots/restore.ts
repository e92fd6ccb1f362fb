import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { relative } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { GitEnv } from "../git.ts";
import { type Change, changesBetween, type Entry } from "./changes.ts";
import { records, Shadow } from "./shadow.ts";
import {
  onDisk,
  parentsOf,
  type RawPath,
  raw,
  type Snapshot,
  shown,
  statsUnder,
} from "./snapshot.ts";

const LINK = "120000";
const EXECUTABLE = "100755";

/** Whether the path holds exactly `entry`. A folder counts as no file. */
function holds(file: Buffer, stats: fs.Stats | undefined, entry: Entry | undefined): boolean {
  if (!stats || stats.isDirectory()) return entry === undefined;
  if (!entry || !(stats.isFile() || stats.isSymbolicLink())) return false;
  if (entry.mode !== (stats.isSymbolicLink() ? LINK : stats.mode & 0o100 ? EXECUTABLE : "100644"))
    return false;
  const bytes = stats.isSymbolicLink() ? fs.readlinkSync(file, "buffer") : fs.readFileSync(file);
  const hash = createHash(entry.id.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === entry.id;
}

function filesBelow(root: string, folder: RawPath): RawPath[] {
  return fs.readdirSync(onDisk(root, folder), "latin1").flatMap((name) => {
    const path = `${folder}/${name}`;
    return fs.lstatSync(onDisk(root, path)).isDirectory() ? filesBelow(root, path) : [path];
  });
}

/** The changes that are still to be taken back. Refuses if doing so would overwrite anything newer. */
function pending(root: string, changes: Change[]): Change[] {
  const stat = statsUnder(root);
  // A file that is already back is left alone, so that an interrupted restore can be run again.
  const open = changes.filter(({ path, before }) => !holds(onDisk(root, path), stat(path), before));
  const leaving = new Set(open.filter(({ before }) => !before).map(({ path }) => path));
  const newer = open.flatMap(({ path, before, after }) => {
    if (!holds(onDisk(root, path), stat(path), after)) return [path];
    if (!before) return [];
    const above = parentsOf(path).filter((parent) => stat(parent)?.isDirectory() === false);
    const below = stat(path)?.isDirectory() ? filesBelow(root, path) : [];
    return [...above, ...below].filter((obstacle) => !leaving.has(obstacle));
  });
  if (newer.length > 0) {
    const names = [...new Set(newer)].map(shown);
    const list =
      names.slice(0, 10).join(", ") + (names.length > 10 ? ` and ${names.length - 10} more` : "");
    const sentence = `Nothing was restored, because that would overwrite later changes to ${list}. Undo or move those first.`;
    throw new Refusal("conflict", sentence, { reason: "files_changed" });
  }
  for (const { path } of open) {
    const folder = parentsOf(path).findLast((parent) => stat(parent)?.isDirectory()) ?? ".";
    try {
      fs.accessSync(onDisk(root, folder), fs.constants.W_OK);
    } catch (error) {
      throw new Refusal(
        "conflict",
        `Nothing was restored: ${shown(path)} cannot be written (${messageOf(error)}).`,
      );
    }
  }
  return open;
}

async function readBlobs(shadow: Shadow, ids: string[]): Promise<Map<string, Buffer>> {
  const { bytes } = await shadow.run(["cat-file", "--batch"], {
    borrow: true,
    input: records(new Set(ids), "\n"),
  });
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < bytes.length; ) {
    const start = bytes.indexOf("\n", at) + 1;
    const [id = "", , size] = bytes.toString("latin1", at, start).split(" ");
    blobs.set(id, bytes.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}

function put(root: string, path: RawPath, { mode }: Entry, content: Buffer): void {
  const folder = parentsOf(path).at(-1) ?? ".";
  const [file, draft] = [onDisk(root, path), onDisk(root, `${folder}/.chi-${randomUUID()}`)];
  fs.mkdirSync(onDisk(root, folder), { recursive: true });
  const present = fs.lstatSync(file, { throwIfNoEntry: false });
  // Only empty folders are left in it by now.
  if (present?.isDirectory()) fs.rmSync(file, { recursive: true });
  try {
    if (mode === LINK) fs.symlinkSync(content, draft);
    else if (present?.isFile()) {
      const plain = present.mode & 0o666;
      const executable =
        present.mode & 0o100 ? present.mode & 0o777 : plain | ((plain & 0o444) >> 2);
      fs.writeFileSync(draft, content, { mode: 0o600 });
      fs.chmodSync(draft, mode === EXECUTABLE ? executable : plain);
    } else fs.writeFileSync(draft, content, { mode: mode === EXECUTABLE ? 0o777 : 0o666 });
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Puts back the files that changed between two snapshots, and returns their paths. */
export async function restore(before: Snapshot, after: Snapshot, env: GitEnv): Promise<string[]> {
  if (before.tree === after.tree) return [];
  const { root } = after;
  const shadow = new Shadow(after, env);
  const { real } = await changesBetween(shadow, before, after);
  const ids = real.flatMap((change) => change.before?.id ?? []);
  const blobs = await readBlobs(shadow, ids);

  // No await from here on: the check and the writes are as close together as they can be.
  const open = pending(root, real);
  const added = open.filter((change) => !change.before).map(({ path }) => path);
  for (const path of added) fs.unlinkSync(onDisk(root, path));
  const inUse = `${raw(relative(root, after.dir))}/`;
  for (const folder of [...new Set(added.flatMap(parentsOf))].sort().reverse()) {
    const at = onDisk(root, folder);
    if (!inUse.startsWith(`${folder}/`) && fs.readdirSync(at).length === 0) fs.rmdirSync(at);
  }
  for (const { path, before: entry } of open) {
    const content = entry && blobs.get(entry.id);
    if (content) put(root, path, entry, content);
  }
  return open.map(({ path }) => shown(path));
}
