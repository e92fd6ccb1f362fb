import { appendFileSync, closeSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { errnoOf } from "../../base/errors.ts";
import { sha256Hex } from "../../base/hash.ts";
import { unlessAborted } from "../../base/time-limit.ts";
import { lockFile } from "../../store/file-lock.ts";
import { pause } from "../pause.ts";

const POLL_SECONDS = 0.025;

/** How much company a request may have at its host. */
export interface Admission {
  /** The most requests at once. There is no limit when it is undefined. */
  limit: number | undefined;
  /** No other request may be under way. */
  alone: boolean;
}

/** Gives up a request's place at its host. */
export type Release = () => void;

/**
 * Admits requests to one host, together with the queues of every other process that has the same
 * state folder. Each place is an OS lock on a file, so a process that dies frees its own:
 *
 * - `gate` is held by the request that is next, so that later ones cannot overtake it.
 * - `slot-N` is held by a request under way, where the host has a limit.
 * - `busy` is shared by all requests under way, or held by one that must be alone.
 */
export class HostQueue {
  private readonly folder: string;
  /** Settles when every request that this process has queued is admitted, or has given up. */
  private tail: Promise<unknown> = Promise.resolve();
  /** This process's share of `busy`. One descriptor serves all of its requests. */
  private share: { fd: number; users: number } | undefined;

  constructor(stateFolder: string, address: string) {
    const name = sha256Hex(address).slice(0, 16);
    this.folder = join(stateFolder, "hosts", name);
  }

  /** Waits until a request may be sent. Throws the signal's reason if it aborts first. */
  enter(admission: Admission, signal: AbortSignal): Promise<Release> {
    const earlier = this.tail;
    const admitted = unlessAborted(earlier, signal).then(() => this.admit(admission, signal));
    this.tail = Promise.allSettled([earlier, admitted]).then(() => undefined);
    return admitted;
  }

  private async admit({ limit, alone }: Admission, signal: AbortSignal): Promise<Release> {
    const leaveGate = await poll(() => this.tryLock("gate"), signal);
    let leaveSlot: Release | undefined;

    try {
      if (alone) return await poll(() => this.tryLock("busy"), signal);

      if (limit !== undefined) leaveSlot = await poll(() => this.tryAnySlot(limit), signal);
      const leaveShare = await poll(() => this.tryShare(), signal);
      return () => {
        leaveShare();
        leaveSlot?.();
      };
    } catch (error) {
      leaveSlot?.();
      throw error;
    } finally {
      leaveGate();
    }
  }

  private tryLock(name: string): Release | undefined {
    const fd = this.lock(name);
    return fd === undefined ? undefined : () => closeSync(fd);
  }

  private tryAnySlot(limit: number): Release | undefined {
    for (let index = 0; index < limit; index++) {
      const release = this.tryLock(`slot-${index}`);
      if (release) return release;
    }
    return undefined;
  }

  private tryShare(): Release | undefined {
    if (!this.share) {
      const fd = this.lock("busy", { shared: true });
      if (fd === undefined) return undefined;
      this.share = { fd, users: 0 };
    }

    const { share } = this;
    share.users += 1;
    return () => {
      share.users -= 1;
      if (share.users > 0) return;

      this.share = undefined;
      closeSync(share.fd);
    };
  }

  /** As `lockFile`, but makes the file and its folder if they are missing. */
  private lock(name: string, options?: { shared: boolean }): number | undefined {
    const path = join(this.folder, name);
    try {
      return lockFile(path, options);
    } catch (error) {
      if (errnoOf(error) !== "ENOENT") throw error;

      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      appendFileSync(path, "", { mode: 0o600 });
      return lockFile(path, options);
    }
  }
}

/** A blocking wait for a lock would hold a thread, and could not be canceled. */
async function poll(tryTake: () => Release | undefined, signal: AbortSignal): Promise<Release> {
  for (;;) {
    const release = tryTake();
    if (release) return release;
    await pause(POLL_SECONDS, signal);
  }
}
