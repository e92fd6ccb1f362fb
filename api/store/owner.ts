// A session's lock file. Its OS lock is the right to write the log, its content names the worker
// that holds it and how much of the log is on disk, and its modification time is that worker's
// heartbeat. It is empty once a worker has let go with the whole log on disk.
import {
  closeSync,
  fstatSync,
  ftruncateSync,
  futimesSync,
  readFileSync,
  statSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { errnoOf, hasErrorCode } from "../base/errors.ts";
import { readIfPresent, storageError } from "./durable.ts";
import { lockFile } from "./file-lock.ts";

/** How long a session is reserved for the successor that a restart has named. */
const HANDOVER_MS = 10_000;
const UNOPENABLE_CODES = ["ENOENT", "ENOTDIR", "EISDIR", "EACCES"];

/** The worker that holds a session, as its lock file says. */
export interface Owner {
  pid: number;
  version: string;
  socket: string;
  /** Named by a restart as the next owner; it has not taken the lock yet. */
  successor?: true;
}

/** What a lock file holds. */
interface LockRecord extends Owner {
  /** How many bytes of the log are on disk. Release 0.1.0 does not say. */
  synced?: string;
}

/** A size is padded, so that a record keeps its length and a reader never finds it cut short. */
const SIZE_DIGITS = 15;

export function lockPath(sessionDir: string): string {
  return join(sessionDir, "lock");
}

/** The live worker that holds a session, if one does. `livePid` is one that is known to live. */
export function findOwner(sessionDir: string, livePid?: number): Owner | undefined {
  const path = lockPath(sessionDir);
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (!stat?.size) return undefined;

    const owner = parseOwner(readFileSync(path, "utf8"));
    if (!owner) return undefined;

    if (owner.pid === livePid || isAwaitedSuccessor(owner, stat.mtimeMs)) return owner;
    return isLocked(path) ? owner : undefined;
  } catch (error) {
    // No worker can hold a lock that cannot be opened. One that tries says why.
    if (hasErrorCode(error, ...UNOPENABLE_CODES)) return undefined;
    throw error;
  }
}

/**
 * Returns how much of a log of `size` bytes is on disk, or undefined when only a sync can tell.
 * Measure `size` first: a worker may take the session at any time.
 */
export function findSyncedSize(sessionDir: string, size: number): number | undefined {
  const path = lockPath(sessionDir);
  try {
    const text = readIfPresent(path);
    if (!text) return size;

    const record = parseOwner(text);
    if (record?.synced === undefined) return undefined;

    const synced = Number(record.synced);
    if (synced >= size) return size;

    // The lock file is never synced itself, so what a dead worker left in it may be too little.
    return isProcessAlive(record.pid) && isLocked(path) ? synced : undefined;
  } catch (error) {
    if (hasErrorCode(error, ...UNOPENABLE_CODES)) return undefined;
    throw error;
  }
}

/** The right to write a session. The kernel frees it when its process dies. */
export class OwnerLock {
  /** The length of the record that this process last wrote. */
  private length?: number;

  private constructor(
    private readonly path: string,
    private readonly fd: number,
    private readonly inode: number,
    /** When the previous owner last showed a sign of life. */
    readonly lastHeartbeat: number,
    /** The previous owner died without letting go. */
    readonly abandoned: boolean,
    /** How much of the log that owner had on disk, at least. */
    readonly syncedSize: number,
  ) {}

  /** Undefined while another process holds the lock, or it is reserved for another socket's worker. */
  static take(sessionDir: string, socket?: string): OwnerLock | undefined {
    const path = lockPath(sessionDir);
    const fd = lockFile(path);
    if (fd === undefined) return undefined;

    const { ino, mtimeMs, size } = fstatSync(fd);
    const abandoned = size > 0;
    const previous = abandoned ? parseOwner(readFileSync(fd, "utf8")) : undefined;

    if (previous && isAwaitedSuccessor(previous, mtimeMs) && previous.socket !== socket) {
      closeSync(fd);
      return undefined;
    }

    const syncedSize = abandoned ? Number(previous?.synced ?? 0) : Infinity;
    return new OwnerLock(path, fd, ino, mtimeMs, abandoned, syncedSize);
  }

  /** False once another file has taken this one's place, as when a backup is put back. */
  isCurrent(): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.ino === this.inode;
  }

  /**
   * Names the worker in the lock file, so that other processes can send it orders. They read the
   * log no further than `syncedSize`; without it, they sync the log themselves.
   */
  announce(owner: Owner, syncedSize?: number): void {
    const synced = syncedSize?.toString().padStart(SIZE_DIGITS, "0");
    try {
      const length = writeSync(this.fd, `${JSON.stringify({ ...owner, synced })}\n`, 0);
      if (length !== this.length) ftruncateSync(this.fd, length);
      this.length = length;
    } catch (error) {
      throw storageError(error);
    }
  }

  beat(): void {
    const now = new Date();
    futimesSync(this.fd, now, now);
  }

  /** Lets go and leaves the file as it was found, heartbeat included. */
  drop(): void {
    closeSync(this.fd);
  }

  /**
   * Lets go of a log that is all on disk, with `logSize` bytes. With a `successor`, the session is
   * reserved for that worker.
   */
  release(logSize: number, successor?: Owner): void {
    try {
      if (successor) this.announce({ ...successor, successor: true }, logSize);
      else ftruncateSync(this.fd, 0);
    } finally {
      this.drop();
    }
  }
}

function parseOwner(text: string): LockRecord | undefined {
  // A record is one line. Without its end, it is empty or being written.
  const line = text.match(/^\{.*\}(?=\n)/)?.[0];
  if (!line) return undefined;

  try {
    return JSON.parse(line);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function isAwaitedSuccessor(owner: Owner, namedAtMs: number): boolean {
  if (!owner.successor) return false;
  return Date.now() - namedAtMs < HANDOVER_MS && isProcessAlive(owner.pid);
}

function isLocked(path: string): boolean {
  const fd = lockFile(path, { shared: true });
  if (fd === undefined) return true;

  closeSync(fd);
  return false;
}

function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === "EPERM";
  }
}
