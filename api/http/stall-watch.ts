import type { ServerResponse } from "node:http";

const LOOK_MS = 15_000;
const STALLED_LOOKS = 4;

/**
 * Cuts the connection of each client that has taken nothing for a minute; it can resume where it was. Ending its
 * response would not do, as the end would wait behind what the client does not read.
 */
export class StallWatch {
  /** For each response, the looks that have found it full since it last drained. */
  private readonly looks = new Map<ServerResponse, number>();
  private timer?: NodeJS.Timeout;

  add(response: ServerResponse): void {
    this.timer ??= setInterval(() => this.look(), LOOK_MS).unref();
    this.looks.set(response, 0);
    response.once("close", () => this.looks.delete(response));
  }

  private look(): void {
    for (const [response, looks] of this.looks) {
      if (!response.writableNeedDrain) continue;
      if (looks === 0)
        response.once("drain", () => this.looks.has(response) && this.looks.set(response, 0));
      if (looks === STALLED_LOOKS) response.destroy();
      else this.looks.set(response, looks + 1);
    }
  }

  close(): void {
    clearInterval(this.timer);
  }
}
