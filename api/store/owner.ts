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
import { lockFile } from "../base/file-lock.ts";
import { errnoOf } from "../contract/refusal.ts";
import { readIfPresent, storageError } from "./durable.ts";

const HANDOVER_MS = 10_000;

/** The worker that holds a session, as its lock file says. */
export interface Owner {
  pid: number;
  version: string;
  socket: string;
  /** Named by a restart as the next owner; it has not taken the lock yet. */
  successor?: true;
}

export const lockPath = (sessionDir: string): string => join(sessionDir, "lock");

function parseOwner(text: string | undefined): Owner | undefined {
  // A record is one line. Without its end, it is empty or being written.
  const line = text?.match(/^\{.*\}(?=\n)/)?.[0];
  try {
    return line ? JSON.parse(line) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === "EPERM";
  }
}

const awaited = (owner: Owner | undefined, mtimeMs: number): boolean =>
  owner?.successor === true && Date.now() - mtimeMs < HANDOVER_MS && exists(owner.pid);

/** The live worker that holds a session, if one does. */
export function ownerOf(sessionDir: string): Owner | undefined {
  const path = lockPath(sessionDir);
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    const owner = stat?.size ? parseOwner(readIfPresent(path)) : undefined;
    if (!owner || awaited(owner, stat?.mtimeMs ?? 0)) return owner;
    const probe = lockFile(path, { shared: true });
    if (probe === undefined) return owner;
    closeSync(probe);
  } catch (error) {
    // No worker can hold a lock that cannot be opened. One that tries says why.
    if (!["ENOENT", "ENOTDIR", "EISDIR", "EACCES"].includes(errnoOf(error) ?? "")) throw error;
  }
  return undefined;
}

/** The right to write a session. The kernel frees it when its process dies. Its file's time is the heartbeat. */
export class OwnerLock {
  private constructor(
    private readonly fd: number,
    /** When the previous owner last showed a sign of life. */
    readonly lastHeartbeat: number,
    /** The previous owner died without letting go. */
    readonly abandoned: boolean,
  ) {}

  /** Undefined while another holds the lock, or while it is being handed to a worker with another socket. */
  static take(sessionDir: string, socket?: string): OwnerLock | undefined {
    const fd = lockFile(lockPath(sessionDir));
    if (fd === undefined) return undefined;
    const { mtimeMs, size } = fstatSync(fd);
    const previous = size > 0 ? parseOwner(readFileSync(fd, "utf8")) : undefined;
    if (!awaited(previous, mtimeMs) || previous?.socket === socket)
      return new OwnerLock(fd, mtimeMs, size > 0);
    closeSync(fd);
    return undefined;
  }

  announce(owner: Owner): void {
    try {
      ftruncateSync(this.fd, writeSync(this.fd, `${JSON.stringify(owner)}\n`, 0));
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

  release(successor?: Owner): void {
    try {
      if (successor) this.announce({ ...successor, successor: true });
      else ftruncateSync(this.fd, 0);
    } finally {
      this.drop();
    }
  }
}
