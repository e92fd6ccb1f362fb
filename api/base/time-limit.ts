import pTimeout from "p-timeout";

/** `setTimeout` fires at once when it is given more than this. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** What work under a time limit is given. */
export interface Clock {
  /** Aborts when the work is over, in whatever way. */
  signal: AbortSignal;
  /** Stops the clock while waiting for a person or the model. It then starts again from zero. */
  pausedFor<T>(waiting: Promise<T>): Promise<T>;
}

/** Aborts its controller at the limit. The timer is chi's because p-timeout's cannot pause. */
class PausableTimer {
  private timer: NodeJS.Timeout | undefined;
  private pauses = 0;

  constructor(
    private readonly seconds: number,
    private readonly controller: AbortController,
  ) {
    controller.signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  start(): void {
    if (this.pauses > 0 || this.controller.signal.aborted) return;

    this.timer = setTimeout(() => {
      this.controller.abort(new Error(`It did not finish within ${this.seconds} s.`));
    }, this.seconds * 1000);
  }

  async pauseFor<T>(waiting: Promise<T>): Promise<T> {
    this.pauses++;
    clearTimeout(this.timer);

    try {
      return await waiting;
    } finally {
      this.pauses--;
      this.start();
    }
  }
}

/** Settles as `work` does, or rejects at the limit or when `outer` aborts, even if work goes on. */
export async function withTimeLimit<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  work: (clock: Clock) => T | Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();

  const controller = new AbortController();
  const { signal } = controller;
  const abort = (): void => controller.abort(outer?.reason);
  outer?.addEventListener("abort", abort);

  const timer = new PausableTimer(seconds, controller);
  timer.start();

  try {
    const result = work({ signal, pausedFor: (waiting) => timer.pauseFor(waiting) });
    return await unlessAborted(Promise.resolve(result), signal);
  } finally {
    outer?.removeEventListener("abort", abort);
    controller.abort(new Error("The call is over."));
  }
}

/** Waits for `work`, which others may share, but no longer than until `signal` aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  // With a signal that has already aborted, p-timeout would leave a later failure unhandled.
  if (signal.aborted) return Promise.race([Promise.reject(signal.reason), work]);

  return pTimeout(work, { milliseconds: Number.POSITIVE_INFINITY, signal });
}
