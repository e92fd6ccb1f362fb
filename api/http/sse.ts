const BUFFER_BYTES = 64 * 1024;
const KEEP_ALIVE_MS = 15_000;

export interface EventSink {
  /** False while the client is behind. A source then holds back, and is called again when there is room. */
  readonly room: boolean;
  send(type: string, data: unknown, id?: number): void;
  close(): void;
}

export interface EventSource {
  /** The client has room again. */
  resume(): void;
  stop(): void;
}

/** Server-sent events with no queue: what a slow client has not been sent stays in the log. */
export function eventStream(
  ended: AbortSignal,
  open: (sink: EventSink) => EventSource,
  headers: Record<string, string> = {},
): Response {
  let source: EventSource | undefined;
  let keepAlive: NodeJS.Timeout | undefined;
  let done = false;
  const finish = (): void => {
    done = true;
    clearInterval(keepAlive);
    source?.stop();
  };
  const start = (stream: ReadableStreamDefaultController<Uint8Array>): void => {
    const write = (text: string): void => {
      const bytes = Buffer.from(text);
      // In pieces, so that a slow client is seen to make progress through a large event.
      for (let at = 0; at < bytes.length && !done; at += BUFFER_BYTES) {
        stream.enqueue(bytes.subarray(at, at + BUFFER_BYTES));
      }
    };
    const sink: EventSink = {
      get room() {
        return !done && (stream.desiredSize ?? 0) > 0;
      },
      send: (type, data, id) =>
        write(
          `${id === undefined ? "" : `id: ${id}\n`}event: ${type.replace(/\s/g, "")}\ndata: ${JSON.stringify(data)}\n\n`,
        ),
      close() {
        if (done) return;
        finish();
        stream.close();
      },
    };
    write(": connected\n\n");
    keepAlive = setInterval(() => {
      if (sink.room) write(":\n\n");
    }, KEEP_ALIVE_MS);
    source = open(sink);
    if (ended.aborted) sink.close();
    ended.addEventListener("abort", sink.close);
  };
  const pull = (): void => {
    // Not at once: a stream pulls from inside `enqueue`, when the source has yet to note what it sent.
    queueMicrotask(() => done || source?.resume());
  };
  const body = new ReadableStream(
    { start, pull, cancel: finish },
    { highWaterMark: BUFFER_BYTES, size: (c) => c.length },
  );
  return new Response(body, {
    // X-Accel-Buffering has nginx pass each event on at once.
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store",
      "x-accel-buffering": "no",
      ...headers,
    },
  });
}
