import { messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";

/** A backlog is sent this many at a time, so that it does not swamp a receiver. */
const MAX_PARALLEL = 8;
/** A delivery that takes longer no longer counts among those, so a hanging one holds up no other. */
const SLOW_MS = 100;
/** Each delivery that is under way holds two file descriptors. */
const MAX_OPEN = 200;
/** Retries are likely to hang again, so they leave the rest to first attempts. */
const MAX_OPEN_FOR_RETRIES = 100;

/** When to look again at what another server is sending, in case that server dies. */
const LOCKED_RETRY_MS = 2000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 15 * 60_000;

/** Returns the wait after this many failures in a row. `jitter`, from 0 to 1, shortens it a bit. */
export function getRetryDelayMs(failures: number, jitter: number): number {
  const delay = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
  return delay * (1 - jitter / 4);
}

/** Sends all that one subject owes a receiver. It rejects when it should be tried again. */
export type Delivery = () => Promise<"done" | "locked">;

/**
 * Runs one receiver's deliveries, and repeats those that fail. A subject is a session or a schedule,
 * by its id. Each has one delivery at a time, and waits for no other's.
 */
export class DeliveryQueue {
  private readonly pending = new Map<string, Delivery>();
  private readonly open = new Set<string>();
  /** Those of `open` that are not slow yet. */
  private readonly recent = new Set<string>();
  private readonly retryTimers = new Map<string, NodeJS.Timeout>();
  /** Each subject's failures in a row. */
  private readonly failures = new Map<string, number>();
  private isStopped = false;

  constructor(
    private readonly log: Logger,
    private readonly receiverLabel: string,
  ) {}

  /** The number of subjects whose last attempt failed. */
  get failingCount(): number {
    return this.failures.size;
  }

  countFailures(id: string): number {
    return this.failures.get(id) ?? 0;
  }

  /** Says that a part of a delivery went through, so that the next failure counts as the first. */
  resetFailures(id: string): void {
    this.failures.delete(id);
  }

  /** Replaces the subject's delivery that has yet to start. A wait for a retry is not cut short. */
  add(id: string, delivery: Delivery): void {
    this.pending.set(id, delivery);
    this.startPending();
  }

  stop(): void {
    this.isStopped = true;
    for (const timer of this.retryTimers.values()) clearTimeout(timer);
  }

  private startPending(): void {
    for (const [id, delivery] of this.pending) {
      const isFull = this.recent.size >= MAX_PARALLEL || this.open.size >= MAX_OPEN;
      if (this.isStopped || isFull) return;

      if (this.open.has(id) || this.retryTimers.has(id)) continue;
      if (this.failures.has(id) && this.open.size >= MAX_OPEN_FOR_RETRIES) continue;

      this.pending.delete(id);
      void this.run(id, delivery);
    }
  }

  private async run(id: string, delivery: Delivery): Promise<void> {
    this.open.add(id);
    this.recent.add(id);
    const slowTimer = setTimeout(() => {
      this.recent.delete(id);
      this.startPending();
    }, SLOW_MS);

    try {
      if ((await delivery()) === "locked") this.retryLater(id, delivery, LOCKED_RETRY_MS);
      else this.failures.delete(id);
    } catch (error) {
      this.recordFailure(id, delivery, error);
    }

    // After other work, so that a long list of sessions does not keep requests waiting.
    clearTimeout(slowTimer);
    setImmediate(() => {
      this.open.delete(id);
      this.recent.delete(id);
      this.startPending();
    });
  }

  private recordFailure(id: string, delivery: Delivery, error: unknown): void {
    if (this.isStopped) return;

    const failures = this.countFailures(id) + 1;
    this.failures.set(id, failures);

    const fields = { receiver: this.receiverLabel, session: id, failures, cause: messageOf(error) };
    this.log.warn(fields, "webhook failed");
    this.retryLater(id, delivery, getRetryDelayMs(failures, Math.random()));
  }

  private retryLater(id: string, delivery: Delivery, delayMs: number): void {
    if (this.isStopped) return;
    if (!this.pending.has(id)) this.pending.set(id, delivery);

    const timer = setTimeout(() => {
      this.retryTimers.delete(id);
      this.startPending();
    }, delayMs);
    this.retryTimers.set(id, timer);
  }
}
