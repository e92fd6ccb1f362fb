/** An abort signal for one request: it follows the caller's, and fires when the server stays silent for too long. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly #outer: AbortSignal | undefined;
  readonly #follow = (): void => this.#controller.abort(this.#outer?.reason);
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly signal = this.#controller.signal;

  constructor(outer: AbortSignal | undefined) {
    this.#outer = outer;
    outer?.addEventListener("abort", this.#follow);
  }

  /** Settles as `work` does, unless the signal fires first: an injected `fetch` may not heed it. */
  watch<T>(work: Promise<T>, seconds: number): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const abort = (): void => reject(this.signal.reason);
      if (Number.isFinite(seconds)) {
        const silence = (): void =>
          this.#controller.abort(new Error(`no answer in ${Math.round(seconds)} s`));
        this.#timer = setTimeout(silence, seconds * 1000);
      }
      const timer = this.#timer;
      this.signal.addEventListener("abort", abort);
      if (this.signal.aborted) abort();
      work
        .finally(() => {
          clearTimeout(timer);
          this.signal.removeEventListener("abort", abort);
        })
        .then(resolve, reject);
    });
  }

  release(): void {
    clearTimeout(this.#timer);
    this.#outer?.removeEventListener("abort", this.#follow);
  }

  /** Also hangs up, for a request whose body has not been read to its end. */
  hangUp(): void {
    this.release();
    this.#controller.abort();
  }
}
