// What a store keeps. A session's turns stay for as long as the session does, with one exception:
// of a large binary file, only the session's first and last versions stay, and those in the turns
// that can still be rolled back or redone. A store that no session uses is removed.

import * as fs from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { constants, inflateSync } from "node:zlib";
import { hasErrorCode } from "../../base/errors.ts";
import { MAX_UNDOABLE_TURNS } from "../../session/conversation.ts";
import { replaceFile } from "../../store/durable.ts";
import { type GitEnv, readGitBytes } from "../git.ts";
import { formatCommit, readBaseline } from "./baseline.ts";
import {
  formatLines,
  getJournalPath,
  type Kept,
  type KeptCheckpoint,
  listJournals,
  readKept,
  readWrites,
} from "./journals.ts";
import { getStoresDir, lockStore, ObjectStore } from "./object-store.ts";
import { createPause } from "./pause.ts";
import { decodeList, encodeList, type RawPath } from "./raw-path.ts";
import { type Change, type ChangeList, listSides, type Snapshot } from "./snapshot.ts";

/** A store is collected after a turn once this much has been added to it. */
export const COLLECT_AFTER_BYTES = 8 * 1024 * 1024;

/** As stored, which is compressed. */
const LARGE_OBJECT_BYTES = 100 * 1024;
const WRITES_KEPT_MS = 86_400_000;

export interface CollectOptions {
  stateDir: string;
  env: GitEnv;
  /** How long to wait for the store's users. If they are not done by then, nothing is collected. */
  waitMs: number;
}

/** The ids of the objects that are in use. */
interface Marks {
  always: Set<string>;
  unlessLargeBinary: Set<string>;
  /** Whole trees, whose folders are still to be marked. */
  trees: Set<string>;
}

function listStores(stateDir: string): string[] {
  const dir = getStoresDir(stateDir);
  if (!fs.existsSync(dir)) return [];

  const folders = fs.readdirSync(dir, { withFileTypes: true }).filter((each) => each.isDirectory());
  return folders.map(({ name }) => join(dir, name));
}

function listSessions(storeDir: string): string[] {
  return [...new Set([...listJournals(storeDir, "kept"), ...listJournals(storeDir, "writes")])];
}

function hasSession(stateDir: string, id: string): boolean {
  return fs.existsSync(join(stateDir, "sessions", id));
}

/** The stores that still hold something for a session that has been deleted. */
export function findStaleStores(stateDir: string): string[] {
  return listStores(stateDir).filter((storeDir) =>
    listSessions(storeDir).some((id) => !hasSession(stateDir, id)),
  );
}

/** Gives back the space of deleted sessions' snapshots, and of stores that no session uses. */
export async function collectStaleStores(options: CollectOptions): Promise<void> {
  const { stateDir } = options;
  const unused = listStores(stateDir).filter((storeDir) => listSessions(storeDir).length === 0);

  for (const storeDir of [...findStaleStores(stateDir), ...unused]) {
    await collectStore(storeDir, options);
  }
}

/** Removes all that the rule does not keep. It needs no free space until it has made some. */
export async function collectStore(storeDir: string, options: CollectOptions): Promise<void> {
  const { stateDir, env, waitMs } = options;
  const lock = await lockStore(storeDir, { shared: false, waitMs });
  if (lock === undefined) return;

  try {
    const sessions = listSessions(storeDir);
    const live = sessions.filter((id) => hasSession(stateDir, id));
    if (live.length === 0) return await removeStore(storeDir);

    const store = new ObjectStore(storeDir, env);
    await sweep(store, await mark(store, live));

    // Last, so that a collection that is killed leaves the store stale.
    for (const id of sessions) trimJournals(storeDir, id, live.includes(id));
    fs.rmSync(join(storeDir, "growth"), { force: true });
  } finally {
    fs.closeSync(lock);
  }
}

/** Without its HEAD, what a kill leaves is made into a store again when it is next opened. */
async function removeStore(storeDir: string): Promise<void> {
  for (const name of ["HEAD", "trees", "."]) {
    await rm(join(storeDir, name), { recursive: true, force: true });
  }
}

async function mark(store: ObjectStore, sessions: string[]): Promise<Marks> {
  const marks: Marks = { always: new Set(), unlessLargeBinary: new Set(), trees: new Set() };

  for (const session of sessions) {
    await markTurns(store, readKept(store.dir, session), marks);
    for (const { id } of listSides(readWrites(store.dir, session))) marks.always.add(id);
  }
  await markBaselines(store, marks);

  const roots = [...marks.trees].filter((tree) => store.has(tree));
  if (roots.length === 0) return marks;

  const args = ["rev-list", "--objects", "--no-object-names", "--filter=blob:none", "--stdin"];
  const call = { ...store.getGitCall(), input: encodeList(roots, "\n") };
  const output = await readGitBytes([...args, "--missing=allow-any"], call);
  for (const id of [...roots, ...decodeList(output, "\n")]) marks.always.add(id);
  return marks;
}

async function markTurns(store: ObjectStore, lines: Kept[], marks: Marks): Promise<void> {
  const recent = findRecentTurns(lines);
  const ends = new Map<RawPath, Change>();
  const pause = createPause();

  for (const line of dropMiddleCheckpoints(lines)) {
    const ids = recent.has(line.turn) ? marks.always : marks.unlessLargeBinary;
    const changes = markJson<ChangeList>(store, line.changes, marks)?.changes ?? [];
    for (const { id } of listSides(changes)) ids.add(id);
    if (line.kind !== "checkpoint") continue;

    for (const change of changes) {
      ends.set(change.path, { ...(ends.get(change.path) ?? change), after: change.after });
    }

    const snapshot = markJson<Snapshot>(store, line.snapshot, marks);
    if (snapshot?.tree) marks.trees.add(snapshot.tree);
    for (const { entry } of snapshot?.files ?? []) if (entry) ids.add(entry.id);
    await pause();
  }

  for (const { id } of listSides([...ends.values()])) marks.always.add(id);
}

function markJson<T>(store: ObjectStore, id: string, marks: Marks): T | undefined {
  marks.always.add(id);

  const bytes = store.read(id);
  return bytes && JSON.parse(bytes.toString());
}

/** The turns that can still be rolled back, and those that can still be redone. */
function findRecentTurns(lines: Kept[]): Set<string> {
  const latest = new Map<string, Kept>();
  for (const line of lines) {
    latest.delete(line.turn);
    latest.set(line.turn, line);
  }

  const standing = [...latest.values()].filter(({ kind }) => kind !== "rollback");
  const undone = [...latest.values()].filter(({ kind }) => kind === "rollback");
  const recent = [standing, undone].flatMap((list) => list.slice(-MAX_UNDOABLE_TURNS));
  return new Set(recent.map(({ turn }) => turn));
}

/** A turn needs its first checkpoint and its last two, for a crash may have kept one unlogged. */
function dropMiddleCheckpoints(lines: Kept[]): Kept[] {
  const byTurn = new Map<string, KeptCheckpoint[]>();
  for (const line of lines) {
    if (line.kind !== "checkpoint") continue;
    if (byTurn.has(line.turn)) byTurn.get(line.turn)?.push(line);
    else byTurn.set(line.turn, [line]);
  }

  const middle = new Set<Kept>([...byTurn.values()].flatMap((all) => all.slice(1, -2)));
  return lines.filter((line) => !middle.has(line));
}

/** Also removes the baselines of work trees that are gone, and those that were not finished. */
async function markBaselines(store: ObjectStore, marks: Marks): Promise<void> {
  const folder = join(store.dir, "trees");

  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const baseline = readBaseline(join(folder, name));
    if (baseline && fs.existsSync(baseline.root)) {
      marks.trees.add(baseline.tree);
      marks.always.add(store.hash(formatCommit(baseline.tree), "commit"));
    } else {
      await rm(join(folder, name), { recursive: true, force: true });
    }
  }
}

/** Drafts that a kill left have no object's name, and so go too. */
async function sweep(store: ObjectStore, marks: Marks): Promise<void> {
  const objects = join(store.dir, "objects");
  const pause = createPause();

  for (const prefix of fs.readdirSync(objects).filter((name) => name.length === 2)) {
    for (const rest of fs.readdirSync(join(objects, prefix))) {
      const path = join(objects, prefix, rest);
      if (marks.always.has(prefix + rest)) continue;
      if (marks.unlessLargeBinary.has(prefix + rest) && !isLargeBinary(path)) continue;

      fs.rmSync(path, { force: true });
      await pause();
    }
  }
}

/** Binary as git judges it: there is a NUL near the start. */
function isLargeBinary(objectPath: string): boolean {
  if (fs.statSync(objectPath).size <= LARGE_OBJECT_BYTES) return false;

  const head = Buffer.alloc(8192);
  const fd = fs.openSync(objectPath, "r");
  try {
    fs.readSync(fd, head);
    const start = inflateSync(head, { finishFlush: constants.Z_SYNC_FLUSH });
    const content = start.subarray(start.indexOf(0) + 1);
    return content.subarray(0, 8000).includes(0);
  } catch (error) {
    // A damaged object is of no use either.
    if (hasErrorCode(error, "Z_DATA_ERROR")) return true;
    throw error;
  } finally {
    fs.closeSync(fd);
  }
}

/** A write matters to other sessions for a short while, and to its own turn until that ends. */
function trimJournals(storeDir: string, session: string, isLive: boolean): void {
  const writesPath = getJournalPath(storeDir, "writes", session);
  if (!isLive) {
    fs.rmSync(writesPath, { force: true });
    fs.rmSync(getJournalPath(storeDir, "kept", session), { force: true });
    return;
  }

  const isOpen = new Map<string, boolean>();
  for (const line of readKept(storeDir, session)) {
    if (line.kind === "checkpoint") isOpen.set(line.turn, !line.isFinal);
  }

  const writes = readWrites(storeDir, session);
  const kept = writes.filter(
    ({ turn, at }) => isOpen.get(turn) || at > Date.now() - WRITES_KEPT_MS,
  );
  if (kept.length < writes.length) replaceFile(writesPath, formatLines(kept));
}
