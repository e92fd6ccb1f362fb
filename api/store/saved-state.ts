// A long session's folded state, saved beside its log, so that the next reader folds only the
// events that came after. It is a cache: one that does not fit its log or this build is passed over.
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { buildId } from "../../runtime/launcher.ts";
import type { SessionState } from "../session/state.ts";
import { type LogPosition, LogReader } from "./log-reader.ts";
import { readRange } from "./read-range.ts";
import { logPath, SessionView } from "./session-view.ts";

/** Fewer events than this are folded in about the time that saving them takes. */
const MIN_UNSAVED_EVENTS = 5000;
/** Each save writes the whole state, so a longer log is saved less often. */
const MIN_GROWTH = 1.25;
const CHUNK_BYTES = 256 * 1024;

interface Folded {
  state: SessionState;
  position: LogPosition;
}

interface SavedState {
  /** How many bytes of the log were folded. */
  logSize: number;
  /** Covers those bytes as they were read, so that damage to them is still found, and `folded`. */
  checksum: number;
  /** A serialized `Folded`. */
  folded: Buffer;
}

/** How many events each view had when it was restored or last saved. */
const savedCursors = new WeakMap<SessionView, number>();

export function savedStatePath(sessionDir: string): string {
  return join(sessionDir, "state.cache");
}

/** Returns a view that is as far as the saved state, or else at the log's start. */
export function restoreView(id: string, sessionDir: string): SessionView {
  const saved = readSavedState(id, sessionDir);
  if (!saved) return new SessionView(id, sessionDir);

  const folded: Folded = deserialize(saved.folded);
  const log = new LogReader(logPath(sessionDir), folded.position);
  const view = new SessionView(id, sessionDir, log, folded.state);
  savedCursors.set(view, log.cursor);
  return view;
}

/** Returns how many bytes of the log are still as they were when a reader checked each line. */
export function findCheckedSize(id: string, sessionDir: string): number {
  return readSavedState(id, sessionDir)?.logSize ?? 0;
}

/** Saves a view's state, if its log has grown enough since that was last done. */
export function saveStateIfDue(view: SessionView): void {
  const { state, dir, log } = view;
  const savedCursor = savedCursors.get(view) ?? 0;
  if (log.cursor < Math.max(savedCursor + MIN_UNSAVED_EVENTS, savedCursor * MIN_GROWTH)) return;

  savedCursors.set(view, log.cursor);
  try {
    const folded = serialize({ state, position: log.position } satisfies Folded);
    const checksum = computeChecksum(state.id, log.position.checksum, folded);

    const saved: SavedState = { logSize: log.size, checksum, folded };
    writeFileSync(savedStatePath(dir), serialize(saved), { mode: 0o600 });
  } catch {
    // A full or read-only disk does this, and costs the next reader only time.
  }
}

function readSavedState(id: string, sessionDir: string): SavedState | undefined {
  const path = savedStatePath(sessionDir);
  if (!existsSync(path)) return undefined;

  try {
    const saved: SavedState = deserialize(readFileSync(path));
    const checksum = computeChecksum(id, readLogChecksum(sessionDir, saved.logSize), saved.folded);
    return checksum === saved.checksum ? saved : undefined;
  } catch {
    // It is torn, or a later Node wrote it. If the fault is the log's, reading that will say so.
    return undefined;
  }
}

/** Another build may fold the same events into another state, so the build's id is part of it. */
function computeChecksum(id: string, logChecksum: number, folded: Buffer): number {
  return crc32(folded, crc32(`${buildId} ${id}`, logChecksum));
}

/** Returns the CRC-32 of the log's first `logSize` bytes, as they are now. */
function readLogChecksum(sessionDir: string, logSize: number): number {
  let sum = 0;

  const fd = openSync(logPath(sessionDir), "r");
  try {
    for (let start = 0; start < logSize; start += CHUNK_BYTES) {
      const chunk = readRange(fd, start, Math.min(start + CHUNK_BYTES, logSize));
      if (chunk.length === 0) break;

      sum = crc32(chunk, sum);
    }
  } finally {
    closeSync(fd);
  }
  return sum;
}
