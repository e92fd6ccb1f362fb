// Each session has two files of JSON lines in a store. `writes/` says which files it wrote by name,
// which other sessions read to tell its changes from theirs. `kept/` says which objects it needs.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { readIfPresent, storageError, syncPathAsync } from "../../store/durable.ts";
import type { ObjectStore } from "./object-store.ts";
import type { Scope } from "./place.ts";
import type { Change } from "./snapshot.ts";

/** A write by a file tool, a rollback or a redo. It is noted before it happens, and again after. */
export interface Write extends Change {
  session: string;
  parent?: string;
  turn: string;
  /** The tool call. With `path`, it pairs the two notes. */
  call: string;
  root: string;
  /** When the file came to be as `before` has it or, if there was none, its folder last changed. */
  beforeSince: number;
  at: number;
  /** Until it is set, `after` means nothing. */
  isDone?: boolean;
  /** Set instead of both sides for a file that could not be recorded. */
  skipped?: "outside_folder" | "too_large" | "unreadable";
}

/** A turn's state at one moment. The ids are of a `Snapshot` and a `ChangeList`. */
export interface KeptCheckpoint {
  kind: "checkpoint";
  turn: string;
  snapshot: string;
  changes: string;
  isFinal: boolean;
}

/** A rollback or a redo is about to write the files of this `ChangeList`. */
export interface KeptRestore {
  kind: "rollback" | "redo";
  turn: string;
  changes: string;
  /** The turn of the slash command. */
  command: string;
}

export type Kept = KeptCheckpoint | KeptRestore;

export function getJournalPath(storeDir: string, kind: "writes" | "kept", session: string): string {
  return join(storeDir, kind, session);
}

/** The sessions that have a journal of this kind. */
export function listJournals(storeDir: string, kind: "writes" | "kept"): string[] {
  const folder = join(storeDir, kind);
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

/** Each line is also begun with a line break, which ends one that a full disk cut short. */
export function formatLines(lines: readonly object[]): string {
  return lines.map((line) => `\n${JSON.stringify(line)};`).join("");
}

function append(path: string, lines: readonly object[]): void {
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    fs.appendFileSync(path, formatLines(lines), { mode: 0o600 });
  } catch (error) {
    throw storageError(error);
  }
}

/** Makes what the session has appended to a journal survive a power cut. */
export async function syncJournal({ store, owner }: Scope, kind: "writes" | "kept"): Promise<void> {
  await syncPathAsync(getJournalPath(store.dir, kind, owner.sessionId)).catch((error: unknown) => {
    throw storageError(error);
  });
}

function readLines<T>(path: string): T[] {
  const lines = (readIfPresent(path) ?? "").split("\n");
  return lines.filter((line) => line.endsWith("};")).map((line) => JSON.parse(line.slice(0, -1)));
}

export function appendKept({ store, owner }: Scope, line: Kept): void {
  append(getJournalPath(store.dir, "kept", owner.sessionId), [line]);
}

export function readKept(storeDir: string, session: string): Kept[] {
  return readLines(getJournalPath(storeDir, "kept", session));
}

export function appendWrites({ store, owner }: Scope, writes: Write[]): void {
  append(getJournalPath(store.dir, "writes", owner.sessionId), writes);
}

/** A session's writes, each as it was last noted. */
export function readWrites(storeDir: string, session: string): Write[] {
  const lines = readLines<Write>(getJournalPath(storeDir, "writes", session));
  const latest = new Map(
    lines.map((write) => [`${write.turn} ${write.call} ${write.path}`, write]),
  );
  return [...latest.values()];
}

/** How long a write that was not noted as done may have taken. */
const UNFINISHED_WRITE_MS = 5000;

/** Every session's writes to a work tree that were not over by `since`, oldest first. */
export function readWritesSince(store: ObjectStore, root: string, since: number): Write[] {
  const earliest = since - UNFINISHED_WRITE_MS;
  const hasRecentLines = (session: string): boolean => {
    const path = getJournalPath(store.dir, "writes", session);
    return (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= earliest;
  };

  return listJournals(store.dir, "writes")
    .filter(hasRecentLines)
    .flatMap((session) => readWrites(store.dir, session))
    .filter((write) => write.root === root && write.at >= (write.isDone ? since : earliest))
    .sort((a, b) => a.at - b.at);
}
