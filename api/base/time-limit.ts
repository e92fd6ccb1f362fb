export interface Clock {
  /** Aborts when the work is over, in whatever way. */
  signal: AbortSignal;
  /** Stops the clock while waiting for a person or the model. It then starts again from zero. */
  pausedFor<T>(waiting: Promise<T>): Promise<T>;
}

/** Settles as `work` does, or rejects at the time limit or when `outer` aborts, whatever `work` does. */
export function withTimeLimit<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  work: (clock: Clock) => T | Promise<T>,
): Promise<T> {
  const over = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let pauses = 0;
  const start = (): void => {
    if (pauses > 0 || over.signal.aborted) return;
    timer = setTimeout(
      () => over.abort(new Error(`It did not finish within ${seconds} s.`)),
      seconds * 1000,
    );
  };
  const pausedFor = <Value>(waiting: Promise<Value>): Promise<Value> => {
    pauses++;
    clearTimeout(timer);
    return waiting.finally(() => {
      pauses--;
      start();
    });
  };
  const abort = (): void => over.abort(outer?.reason);
  return new Promise<T>((resolve, reject) => {
    outer?.throwIfAborted();
    outer?.addEventListener("abort", abort);
    over.signal.addEventListener("abort", () => reject(over.signal.reason));
    start();
    Promise.resolve(work({ signal: over.signal, pausedFor })).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
    over.abort(new Error("The call is over."));
  });
}

/** Waits for `work`, which others may share, but no longer than until `signal` aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
