import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../../config/schema.ts";
import { ModelError } from "../errors.ts";
import type { GenerateOptions } from "../types.ts";
import type { Diagnosis } from "./diagnose.ts";

/** A reply that was under way is costly to write again. */
const MAX_RESTARTS = 2;

/** Seconds or a date, as seconds from now. */
export function retryAfterSeconds(header: string | undefined, now: number): number | undefined {
  if (!header?.trim()) return undefined;
  const seconds = Number.isNaN(Number(header)) ? (Date.parse(header) - now) / 1000 : Number(header);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** Waits, and throws the signal's own reason when it aborts. */
export async function pause(seconds: number, signal: AbortSignal): Promise<void> {
  await sleep(seconds * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** The waiting that one reply may do between its attempts. */
export class Patience {
  private retries = 0;
  private restarts = 0;
  private loadingSince: number | undefined;

  constructor(
    private readonly limits: Config["retry"],
    private readonly options: GenerateOptions,
  ) {}

  /** Returns when it is time to try again, or throws the error when it is not worth it. */
  async wait(
    { error, problem, retry }: Diagnosis,
    retryAfter: string | undefined,
    underWay: boolean,
  ): Promise<void> {
    const { limits, options } = this;
    if (retry === "loading") {
      if (this.loadingSince === undefined)
        options.onNotice?.("loading", `${problem} Waiting for it.`);
      this.loadingSince ??= Date.now();
      if (Date.now() - this.loadingSince >= limits.loading_timeout * 1000) throw error;
      return pause(Math.min(1, Math.max(limits.base_delay, 0.02)), options.signal);
    }
    // A server that broke off and now refuses connections is probably being restarted.
    const worthIt = retry === "yes" || (retry === "refused" && this.retries > 0);
    if (!worthIt || this.retries >= limits.max || (underWay && this.restarts++ >= MAX_RESTARTS))
      throw error;

    const asked = retryAfterSeconds(retryAfter, Date.now());
    if (asked !== undefined && asked > limits.max_retry_after) {
      throw new ModelError(
        error.kind,
        `${error.message} It asks for a wait of ${Math.ceil(asked)} s.`,
      );
    }
    const backoff =
      Math.min(limits.max_delay, limits.base_delay * 2 ** this.retries) * (1 - Math.random() / 4);
    const seconds = asked ?? backoff;
    this.retries += 1;
    options.onNotice?.(
      "retry",
      `${problem} Retry ${this.retries} of ${limits.max} in ${Number(seconds.toFixed(1))} s.`,
    );
    return pause(seconds, options.signal);
  }
}
