import { MAX_TIMER_MS } from "../../base/time-limit.ts";
import type { LiveSession } from "../../engine/feature.ts";

const RETRY_MS = 1000;

/**
 * After a session wakes, chi starts no turn of its own for this long, so that the order which woke
 * the session comes first.
 */
export const WAKE_GRACE_MS = 250;

/**
 * Runs work that a session does by itself. Work that fails, as on a full disk, is tried again.
 * Nothing runs once the worker has let go of the session.
 */
export class Timer {
  private timeout?: NodeJS.Timeout;

  constructor(
    private readonly session: LiveSession,
    private readonly work: () => void | Promise<void>,
  ) {}

  /** Schedules one run, in place of any that is already scheduled. */
  schedule(delayMs = 0): void {
    this.cancel();
    if (this.session.released.aborted) return;

    this.timeout = setTimeout(() => this.run(), Math.min(delayMs, MAX_TIMER_MS));
  }

  cancel(): void {
    clearTimeout(this.timeout);
  }

  private async run(): Promise<void> {
    const { released, log, state } = this.session;
    if (released.aborted) return;

    try {
      await this.work();
    } catch (error) {
      log.warn({ session: state.id, err: error }, "background work failed");
      this.schedule(RETRY_MS);
    }
  }
}
