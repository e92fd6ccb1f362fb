/** One request's abort signal. It follows the caller's, and fires when the server stays silent. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly #callerSignal: AbortSignal | undefined;
  readonly #forwardAbort = (): void => this.#controller.abort(this.#callerSignal?.reason);
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly signal = this.#controller.signal;

  constructor(callerSignal: AbortSignal | undefined) {
    this.#callerSignal = callerSignal;
    callerSignal?.addEventListener("abort", this.#forwardAbort);
  }

  /**
   * Settles as `work` does, and fires the signal if that takes over `seconds`. It rejects as soon
   * as the signal fires, because a caller's own `fetch` may not heed it.
   */
  watch<T>(work: Promise<T>, seconds: number): Promise<T> {
    const timer = this.#startTimer(seconds);

    return new Promise<T>((resolve, reject) => {
      const onAbort = (): void => reject(this.signal.reason);
      this.signal.addEventListener("abort", onAbort);
      if (this.signal.aborted) onAbort();

      const cleanUp = (): void => {
        clearTimeout(timer);
        this.signal.removeEventListener("abort", onAbort);
      };
      work.finally(cleanUp).then(resolve, reject);
    });
  }

  /** Stops watching, for a request that is over. */
  release(): void {
    clearTimeout(this.#timer);
    this.#callerSignal?.removeEventListener("abort", this.#forwardAbort);
  }

  /** Stops watching and ends the request, for one whose body has not been read to its end. */
  abort(): void {
    this.release();
    this.#controller.abort();
  }

  #startTimer(seconds: number): ReturnType<typeof setTimeout> | undefined {
    if (!Number.isFinite(seconds)) return undefined;

    this.#timer = setTimeout(() => {
      this.#controller.abort(new Error(`no answer in ${Math.round(seconds)} s`));
    }, seconds * 1000);
    return this.#timer;
  }
}
