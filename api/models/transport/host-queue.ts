import { join } from "node:path";
import { sha256Hex } from "../../base/hash.ts";
import { unlessAborted } from "../../base/time-limit.ts";
import { KeptLock, type Release } from "../../store/file-lock.ts";
import { pause } from "../pause.ts";

const POLL_SECONDS = 0.025;
/** Long enough that a process which polls for the gate finds it free. */
const GIVE_WAY_SECONDS = 1.5 * POLL_SECONDS;

/** How much company a request may have at its host. */
export interface Admission {
  /** The most requests at once. There is no limit when it is undefined. */
  limit: number | undefined;
  /** No other request may be under way. */
  alone: boolean;
}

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
  /** By the name of each one's file. */
  private readonly locks = new Map<string, KeptLock>();
  /** Settles when every request that waits in this process is admitted, or has given up. */
  private tail: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(stateFolder: string, address: string) {
    const name = sha256Hex(address).slice(0, 16);
    this.folder = join(stateFolder, "hosts", name);
  }

  /** Waits until a request may be sent. Throws the signal's reason if it aborts first. */
  async enter(admission: Admission, signal: AbortSignal): Promise<Release> {
    const release = this.waiting === 0 ? this.tryEnter(admission) : undefined;
    if (release) return release;

    const earlier = this.tail;
    const admitted = unlessAborted(earlier, signal).then(() => this.admit(admission, signal));

    this.waiting++;
    this.tail = Promise.allSettled([earlier, admitted]).then(() => void this.waiting--);
    return admitted;
  }

  close(): void {
    for (const lock of this.locks.values()) lock.close();
  }

  private tryEnter(admission: Admission): Release | undefined {
    const leaveGate = this.getLock("gate").tryTake();
    try {
      return leaveGate && this.tryPlace(admission);
    } finally {
      leaveGate?.();
    }
  }

  private async admit(admission: Admission, signal: AbortSignal): Promise<Release> {
    const release = this.tryEnter(admission);
    if (release) return release;

    // Otherwise this process's requests would hand the gate to each other, and starve the rest.
    await pause(GIVE_WAY_SECONDS, signal);

    const leaveGate = await poll(() => this.getLock("gate").tryTake(), signal);
    try {
      return await poll(() => this.tryPlace(admission), signal);
    } finally {
      leaveGate();
    }
  }

  /** Only the holder of the gate may call it. */
  private tryPlace({ limit, alone }: Admission): Release | undefined {
    const leaveBusy = this.getLock("busy").tryTake({ shared: !alone });
    if (!leaveBusy || alone || limit === undefined) return leaveBusy;

    let leaveSlot: Release | undefined;
    try {
      leaveSlot = this.tryAnySlot(limit);
    } finally {
      if (!leaveSlot) leaveBusy();
    }
    if (!leaveSlot) return undefined;

    return () => {
      leaveBusy();
      leaveSlot();
    };
  }

  private tryAnySlot(limit: number): Release | undefined {
    for (let index = 0; index < limit; index++) {
      const release = this.getLock(`slot-${index}`).tryTake();
      if (release) return release;
    }
    return undefined;
  }

  private getLock(name: string): KeptLock {
    const lock = this.locks.get(name) ?? new KeptLock(join(this.folder, name));
    this.locks.set(name, lock);
    return lock;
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
