import { createParser } from "eventsource-parser";
import { ChiError, errorOfAnswer } from "./chi-error.ts";
import type { Connection, FetchResponse, RequestOptions } from "./connection.ts";
import { backOff } from "./retry.ts";
import { Watchdog } from "./watchdog.ts";

/**
 * A stream reconnects for as long as it is read, unless `patience` is given. `onConnection` also hears of the first
 * connection. An abort ends the iteration without an error.
 */
export interface StreamOptions extends Omit<RequestOptions, "parent"> {
  /** Seconds without a byte after which the connection counts as dead. The server sends one every 15. 40 by default. */
  silence?: number;
}

interface Link {
  response: FetchResponse;
  watchdog: Watchdog;
}

async function connect(
  connection: Connection,
  url: string,
  silence: number,
  options: RequestOptions,
): Promise<Link> {
  const watchdog = new Watchdog(options.signal);
  try {
    const headers = {
      accept: "text/event-stream",
      ...(options.parent && { "chi-actor": "parent" }),
    };
    const init = { method: "GET", headers, signal: watchdog.signal };
    const response = await watchdog.watch(connection.open(url, init), silence);
    if (response.headers.get("content-type")?.startsWith("text/event-stream"))
      return { response, watchdog };
    throw errorOfAnswer(connection.baseUrl, response.status, "");
  } catch (error) {
    watchdog.hangUp();
    throw error;
  }
}

/** The events of one connection. Silence counts only while reading, so a slow consumer is not a dead server. */
async function* read(
  { response, watchdog }: Link,
  silence: number,
): AsyncGenerator<{ id?: string; data: string }> {
  const parsed: Array<{ id?: string; data: string }> = [];
  const parser = createParser({ onEvent: (event) => parsed.push(event) });
  const decoder = new TextDecoder();
  const reader = response.body?.getReader();
  try {
    while (reader) {
      const { done, value } = await watchdog.watch(reader.read(), silence);
      if (done) return;
      parser.feed(decoder.decode(value, { stream: true }));
      yield* parsed.splice(0);
    }
  } finally {
    // Cancelling a body that has failed rejects with the failure that is already being thrown.
    reader?.cancel().catch(() => undefined);
  }
}

/** Server-sent events across any number of connections, each resumed after the last `id` that was yielded. */
export async function* follow<Event>(
  connection: Connection,
  urlAfter: (cursor: number | undefined) => string,
  options: StreamOptions & RequestOptions & { after?: number },
): AsyncGenerator<Event, void> {
  const { after, silence = 40, patience = Infinity, signal, onConnection } = options;
  let cursor = after;
  for (let briefLinks = 0; !signal?.aborted; briefLinks++) {
    let link: Link;
    try {
      link = await connection.persist(
        () => connect(connection, urlAfter(cursor), silence, options),
        {
          signal,
          patience,
        },
      );
    } catch (error) {
      if (signal?.aborted) return;
      throw error;
    }
    const opened = Date.now();
    const start = link.response.headers.get("chi-cursor");
    if (start !== null) cursor ??= Number(start);
    let cause: unknown = new ChiError(
      "unreachable",
      `The stream from ${connection.baseUrl} ended.`,
    );
    try {
      onConnection?.("connected");
      try {
        for await (const { id, data } of read(link, silence)) {
          if (signal?.aborted) return;
          const event: Event = parseEvent(data);
          if (id) cursor = Number(id);
          yield event;
        }
      } catch (error) {
        if (error instanceof ChiError) throw error;
        cause = error;
      }
    } finally {
      link.watchdog.hangUp();
    }
    if (signal?.aborted) return;
    if (patience === 0) throw connection.errorOf(cause);
    onConnection?.("reconnecting", connection.errorOf(cause));
    if (Date.now() - opened > 2000) briefLinks = 0;
    await backOff(briefLinks, signal);
  }
}

function parseEvent<Event>(data: string): Event {
  try {
    return JSON.parse(data);
  } catch (cause) {
    throw new ChiError("bad_response", "The event stream holds something that is not chi's JSON.", {
      cause,
    });
  }
}
