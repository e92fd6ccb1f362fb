import type { LiveSession } from "../../engine/feature.ts";

const RETRY_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** After a wake, chi starts no turn of its own for this long, so that the order which woke the session comes first. */
export const WAKE_GRACE_MS = 250;

/** Work that a session does by itself. It is tried again if it fails, as on a full disk, and ends with the session. */
export class Timer {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly session: LiveSession,
    private readonly work: () => void | Promise<void>,
  ) {}

  /** Replaces any earlier plan. */
  plan(ms = 0): void {
    this.cancel();
    if (!this.session.released.aborted)
      this.timer = setTimeout(() => this.run(), Math.min(ms, LONGEST_TIMER_MS));
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  private async run(): Promise<void> {
    const { released, log, state } = this.session;
    try {
      if (!released.aborted) await this.work();
    } catch (error) {
      log.warn({ session: state.id, err: error }, "background work failed");
      this.plan(RETRY_MS);
    }
  }
}
