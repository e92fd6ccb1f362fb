import type { EventSink, Subscription } from "../service/subscriptions.ts";

const BUFFER_BYTES = 64 * 1024;
const KEEP_ALIVE_MS = 15_000;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-store",
  // This has nginx pass each event on at once.
  "x-accel-buffering": "no",
};

/**
 * Responds with server-sent events until `signal` aborts, the client leaves or the subscription
 * closes the sink. There is no queue: what a slow client has not been sent stays in the log.
 */
export function createEventStream(
  signal: AbortSignal,
  subscribe: (sink: EventSink) => Subscription,
  headers: Record<string, string> = {},
): Response {
  let sink: SseSink;

  const body = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        sink = new SseSink(controller);
        sink.subscription = subscribe(sink);

        if (signal.aborted) sink.close();
        signal.addEventListener("abort", () => sink.close());
      },
      // Not at once: a stream pulls from inside `enqueue`, before the subscription has noted what
      // it sent.
      pull: () => queueMicrotask(() => sink.resume()),
      cancel: () => sink.release(),
    },
    { highWaterMark: BUFFER_BYTES, size: (chunk) => chunk.length },
  );
  return new Response(body, { headers: { ...HEADERS, ...headers } });
}

class SseSink implements EventSink {
  subscription?: Subscription;
  private readonly keepAlive: NodeJS.Timeout;
  private closed = false;

  constructor(private readonly controller: ReadableStreamDefaultController<Uint8Array>) {
    this.write(": connected\n\n");
    this.keepAlive = setInterval(() => {
      if (this.hasRoom) this.write(":\n\n");
    }, KEEP_ALIVE_MS);
  }

  get hasRoom(): boolean {
    return !this.closed && (this.controller.desiredSize ?? 0) > 0;
  }

  send<Event extends { type: string }>(event: Event, seq?: number): void {
    const idLine = seq === undefined ? "" : `id: ${seq}\n`;
    const name = event.type.replace(/\s/g, "");
    this.write(`${idLine}event: ${name}\ndata: ${JSON.stringify(event)}\n\n`);
  }

  close(): void {
    if (this.closed) return;
    this.release();
    this.controller.close();
  }

  resume(): void {
    if (!this.closed) this.subscription?.resume();
  }

  /** Stops all work for a stream that has ended. */
  release(): void {
    this.closed = true;
    clearInterval(this.keepAlive);
    this.subscription?.stop();
  }

  /** Writes in pieces, so that a slow client is seen to make progress through a large event. */
  private write(text: string): void {
    const bytes = Buffer.from(text);
    for (let start = 0; start < bytes.length && !this.closed; start += BUFFER_BYTES) {
      this.controller.enqueue(bytes.subarray(start, start + BUFFER_BYTES));
    }
  }
}
