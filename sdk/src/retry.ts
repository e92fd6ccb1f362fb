// When a failed request is tried again, after what pause, and what makes that harmless.
import { type ChiError, getRootCause } from "./chi-error.ts";

/** The connection broke after it was made, so the server exists and may have taken the request. */
const BROKEN_CONNECTION = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];

/** A server that has never responded gets a moment only, so a wrong address is reported at once. */
const UNKNOWN_SERVER_SECONDS = 0.2;

/** A server that says `unavailable` gets this long from then, however long it was away before. */
const UNAVAILABLE_SECONDS = 5;

const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 2000;

/** One request's run of failures. It is given up after `patience` seconds at the latest. */
export class Outage {
  #startedAt: number | undefined;
  #unavailableAt: number | undefined;
  #serverExists = false;

  constructor(private readonly patience: number) {}

  /**
   * Notes a failure, and returns whether the request is worth another try.
   * @param hasResponded Whether chi has ever responded at this address.
   */
  shouldRetry(error: ChiError, attemptStartedAt: number, hasResponded: boolean): boolean {
    const now = Date.now();

    // After a broken connection, the refused ones that follow belong to the same outage.
    this.#serverExists ||= hasResponded || BROKEN_CONNECTION.includes(getRootCause(error));
    const seconds = this.#serverExists
      ? this.patience
      : Math.min(this.patience, UNKNOWN_SERVER_SECONDS);

    // A limit under a second includes the failed attempt, so a slow failure is not repeated.
    this.#startedAt ??= seconds < 1 ? attemptStartedAt : now;
    if (now >= this.#startedAt + seconds * 1000) return false;

    if (error.code !== "unavailable") return error.code === "unreachable";

    this.#unavailableAt ??= now;
    return now < this.#unavailableAt + UNAVAILABLE_SECONDS * 1000;
  }
}

/** Pauses before another try, twice as long after each failure. An abort ends the pause. */
export function backOff(failures: number, signal: AbortSignal | undefined): Promise<void> {
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** failures, MAX_PAUSE_MS);

  // The spread keeps clients from all returning together.
  const jitter = 1 - Math.random() / 4;

  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };

    const timer = setTimeout(end, pause * jitter);
    signal?.addEventListener("abort", end);
    if (signal?.aborted) end();
  });
}

/** Returns a random key. It avoids `randomUUID`, which pages served over plain HTTP lack. */
export function createIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
