import type { Config } from "../../config/schema.ts";
import { pause } from "../pause.ts";
import type { GenerateOptions } from "../types.ts";
import type { Diagnosis } from "./diagnose.ts";

/** How often a reply that had begun is asked for again, which costs more than a plain retry. */
const MAX_RESTARTS = 2;
/** The most that is taken off a backoff at random, as a share of it. */
const JITTER = 0.25;
const MIN_POLL_SECONDS = 0.02;
const MAX_POLL_SECONDS = 1;

/** Decides whether one reply gets another attempt, and waits until it is due. */
export class RetryPolicy {
  private retries = 0;
  private restarts = 0;
  private hasUsedOnce = false;
  private loadingSince: number | undefined;

  constructor(
    private readonly limits: Config["retry"],
    private readonly options: GenerateOptions,
  ) {}

  /**
   * Returns when it is time to try again, or throws the diagnosed error when that is not worth it.
   * `hadStarted` says whether the attempt gave any output.
   */
  async wait(diagnosis: Diagnosis, hadStarted: boolean): Promise<void> {
    const { limits, options } = this;
    const { error, problem, retry, requestedWait } = diagnosis;
    if (retry === "loading") return this.waitForLoading(diagnosis);
    if (!this.canHelp(diagnosis) || this.retries >= limits.max) throw error;

    if (hadStarted) this.restarts += 1;
    if (this.restarts > MAX_RESTARTS) throw error;

    if (requestedWait !== undefined && requestedWait > limits.max_retry_after) {
      const wait = Math.ceil(requestedWait);
      throw error.withMessage(`${error.message} It asks for a wait of ${wait} s.`);
    }

    const isLongWait = requestedWait !== undefined && requestedWait > limits.max_delay;
    if (isLongWait && options.willWaitOut?.(error)) throw error;

    this.hasUsedOnce ||= retry === "once";
    const seconds = requestedWait ?? this.getBackoff();
    this.retries += 1;

    const rounded = Number(seconds.toFixed(1));
    const attempt = retry === "once" ? "One more try" : `Retry ${this.retries} of ${limits.max}`;
    options.onNotice?.("retry", `${problem} ${attempt} in ${rounded} s.`);
    return pause(seconds, options.signal);
  }

  private canHelp({ retry, requestedWait }: Diagnosis): boolean {
    switch (retry) {
      case "once":
        return !this.hasUsedOnce;
      case "at_reset":
        return requestedWait !== undefined;
      case "refused":
        // A server that broke off and then refuses connections is probably being restarted.
        return this.retries > 0;
      default:
        return retry === "yes";
    }
  }

  private getBackoff(): number {
    const { base_delay, max_delay } = this.limits;
    const full = Math.min(max_delay, base_delay * 2 ** this.retries);
    return full * (1 - Math.random() * JITTER);
  }

  /** A model that is loading is polled under a time limit of its own, and uses up no retries. */
  private async waitForLoading({ error, problem }: Diagnosis): Promise<void> {
    const { limits, options } = this;
    if (this.loadingSince === undefined) {
      options.onNotice?.("loading", `${problem} Waiting for it.`);
      this.loadingSince = Date.now();
    }
    if (Date.now() - this.loadingSince >= limits.loading_timeout * 1000) throw error;

    const seconds = Math.min(MAX_POLL_SECONDS, Math.max(limits.base_delay, MIN_POLL_SECONDS));
    return pause(seconds, options.signal);
  }
}
