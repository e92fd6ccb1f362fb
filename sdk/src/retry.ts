import { ChiError, rootCauseOf } from "./chi-error.ts";

/** The connection broke after it was made, so the server exists and may have taken the request. */
const BROKEN = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];

/**
 * For how many seconds of an outage a failure is worth another try. A server that has never answered gets only a
 * moment, so that a wrong address is reported at once.
 */
export function secondsToRetry(error: unknown, reached: boolean, patience: number): number {
  if (!(error instanceof ChiError)) return 0;
  if (error.code === "unavailable") return Math.min(patience, 5);
  if (error.code !== "unreachable") return 0;
  return reached || BROKEN.includes(rootCauseOf(error)) ? patience : Math.min(patience, 0.2);
}

/** Pauses before another try: from 0.1 s, doubling up to 2 s, spread so that clients do not return together. */
export function backOff(failures: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, Math.min(100 * 2 ** failures, 2000) * (1 - Math.random() / 4));
    signal?.addEventListener("abort", end);
    if (signal?.aborted) end();
  });
}

/** `randomUUID` is missing on pages served over plain HTTP; `getRandomValues` is not. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
