// Server-sent events, read across any number of connections.
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { ChiError, createResponseError } from "./chi-error.ts";
import { type Connection, getActorHeaders, type RequestOptions } from "./connection.ts";
import type { FetchResponse } from "./fetch.ts";
import { backOff } from "./retry.ts";
import { Watchdog } from "./watchdog.ts";

const DEFAULT_SILENCE_SECONDS = 40;

/** After a connection that lasted this long, the pauses before reconnecting start short again. */
const STABLE_CONNECTION_MS = 2000;

/**
 * A stream reconnects for as long as it is read, unless `patience` is given. `onConnection` also
 * hears of the first connection. An abort ends the iteration without an error.
 */
export interface StreamOptions extends Omit<RequestOptions, "parent"> {
  /**
   * Seconds without a byte after which the connection counts as dead. It is 40 by default, and the
   * server sends a byte every 15.
   */
  silence?: number;
}

type FollowOptions = StreamOptions & RequestOptions & { after?: number };

interface OpenStream {
  response: FetchResponse;
  watchdog: Watchdog;
  silence: number;
}

/** Yields a stream's events. Each new connection resumes after the last `id` that was yielded. */
export async function* followStream<Event>(
  connection: Connection,
  getUrl: (cursor: number | undefined) => string,
  options: FollowOptions,
): AsyncGenerator<Event, void> {
  const { patience = Infinity, signal, onConnection } = options;
  let cursor = options.after;

  // An outage may begin before the stream has ever been open. Later ones are reported below.
  const reportFirstOutage: typeof onConnection = (state, cause) => {
    if (state === "reconnecting") onConnection?.(state, cause);
  };

  for (let quickFailures = 0; !signal?.aborted; quickFailures++) {
    let stream: OpenStream;
    try {
      const open = (): Promise<OpenStream> => openStream(connection, getUrl(cursor), options);
      const listener = quickFailures === 0 ? reportFirstOutage : undefined;
      stream = await connection.retry(open, { signal, patience, onConnection: listener });
    } catch (error) {
      if (signal?.aborted) return;
      throw error;
    }

    const openedAt = Date.now();
    const startCursor = stream.response.headers.get("chi-cursor");
    if (startCursor !== null) cursor ??= Number(startCursor);

    let cause: unknown = new ChiError(
      "unreachable",
      `The stream from ${connection.baseUrl} ended.`,
    );
    const onBroken = (error: unknown): void => {
      cause = error;
    };

    try {
      onConnection?.("connected");

      for await (const { id, data } of readMessages(stream, onBroken)) {
        if (signal?.aborted) return;

        const event = parseEvent<Event>(data);
        if (id) cursor = Number(id);
        yield event;
      }
    } finally {
      stream.watchdog.abort();
    }

    if (signal?.aborted) return;
    if (patience === 0) throw connection.toChiError(cause);
    onConnection?.("reconnecting", connection.toChiError(cause));

    if (Date.now() - openedAt > STABLE_CONNECTION_MS) quickFailures = 0;
    await backOff(quickFailures, signal);
  }
}

async function openStream(
  connection: Connection,
  url: string,
  options: FollowOptions,
): Promise<OpenStream> {
  const { silence = DEFAULT_SILENCE_SECONDS } = options;
  const watchdog = new Watchdog(options.signal);

  try {
    const headers = { accept: "text/event-stream", ...getActorHeaders(options.parent) };
    const init = { method: "GET", headers, signal: watchdog.signal };
    const response = await watchdog.watch(connection.request(url, init), silence);

    const type = response.headers.get("content-type");
    if (type?.startsWith("text/event-stream")) return { response, watchdog, silence };
    throw createResponseError(connection.baseUrl, response.status, "");
  } catch (error) {
    watchdog.abort();
    throw error;
  }
}

/**
 * Yields one connection's messages until it ends, or until it breaks and `onBroken` is told why.
 * Silence counts only while reading, so a slow consumer is not taken for a dead server.
 */
async function* readMessages(
  { response, watchdog, silence }: OpenStream,
  onBroken: (error: unknown) => void,
): AsyncGenerator<EventSourceMessage> {
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  const decoder = new TextDecoder();

  const reader = response.body?.getReader();
  if (!reader) return;

  try {
    while (true) {
      const { done, value } = await watchdog.watch(reader.read(), silence);
      if (done) return;

      parser.feed(decoder.decode(value, { stream: true }));
      yield* messages.splice(0);
    }
  } catch (error) {
    onBroken(error);
  } finally {
    // Cancelling a body that has failed rejects with the failure that is already reported.
    reader.cancel().catch(() => undefined);
  }
}

function parseEvent<Event>(data: string): Event {
  try {
    return JSON.parse(data);
  } catch (cause) {
    const message = "The event stream holds something that is not chi's JSON.";
    throw new ChiError("bad_response", message, { cause });
  }
}
