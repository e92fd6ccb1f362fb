import type { ServerResponse } from "node:http";

const CHECK_INTERVAL_MS = 15_000;
const MAX_STALLED_CHECKS = 4;

/**
 * Cuts the connection of each client that has taken nothing for a minute. It can resume where it
 * was. Ending its response would not do, since the end would wait behind what it does not read.
 */
export class StallMonitor {
  /** For each response, how many checks have found it full since it last drained. */
  private readonly stalledChecks = new Map<ServerResponse, number>();
  private timer?: NodeJS.Timeout;

  /** Monitors a response until it closes. */
  add(response: ServerResponse): void {
    this.timer ??= setInterval(() => this.check(), CHECK_INTERVAL_MS).unref();
    this.stalledChecks.set(response, 0);
    response.once("close", () => this.stalledChecks.delete(response));
  }

  close(): void {
    clearInterval(this.timer);
  }

  private check(): void {
    for (const [response, count] of this.stalledChecks) {
      if (!response.writableNeedDrain) continue;
      if (count === 0) response.once("drain", () => this.reset(response));

      if (count === MAX_STALLED_CHECKS) response.destroy();
      else this.stalledChecks.set(response, count + 1);
    }
  }

  private reset(response: ServerResponse): void {
    if (this.stalledChecks.has(response)) this.stalledChecks.set(response, 0);
  }
}
