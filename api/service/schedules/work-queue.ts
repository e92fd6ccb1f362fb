import { setImmediate } from "node:timers/promises";

/**
 * Works on ids, a few at a time and never on one twice at once. An id that is added while it waits
 * keeps its place, and one that is added while it is worked on gets another go.
 */
export class WorkQueue {
  private readonly waiting = new Set<string>();
  private readonly active = new Map<string, Promise<void>>();
  private isClosed = false;

  /** `work` must not reject. */
  constructor(
    private readonly concurrency: number,
    private readonly work: (id: string) => Promise<void>,
  ) {}

  add(id: string): void {
    this.waiting.add(id);
    this.startWaiting();
  }

  /** Starts nothing more, and resolves when the work that has begun is done. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.active.values());
  }

  private startWaiting(): void {
    for (const id of this.waiting) {
      if (this.isClosed || this.active.size >= this.concurrency) return;
      if (this.active.has(id)) continue;

      this.waiting.delete(id);
      this.active.set(id, this.run(id));
    }
  }

  private async run(id: string): Promise<void> {
    // A long queue must leave room for requests.
    await setImmediate();
    await this.work(id);

    this.active.delete(id);
    this.startWaiting();
  }
}
