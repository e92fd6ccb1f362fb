/**
 * Lets all who wait for one file share its syncs. They run one at a time, because the kernel
 * reports a failed write to only one of several syncs that overlap.
 */
export class SharedSync {
  private running?: Promise<void>;
  /** The sync that has yet to begin, which serves all who ask until then. */
  private next?: Promise<void>;

  constructor(private readonly sync: () => Promise<void>) {}

  /** Settles as a sync does that began no earlier than this call. */
  request(): Promise<void> {
    if (this.next) return this.next;
    if (!this.running) return this.start();

    const start = (): Promise<void> => this.start();
    this.next = this.running.then(start, start);
    return this.next;
  }

  private start(): Promise<void> {
    this.next = undefined;
    this.running = this.sync().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }
}
