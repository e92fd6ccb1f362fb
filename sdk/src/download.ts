// A download that is streamed, so that a file of any size costs little memory.
import { type Connection, getRequestHeaders, type UntypedInput } from "./connection.ts";
import type { FetchResponse } from "./fetch.ts";
import { Watchdog } from "./watchdog.ts";

export interface Download {
  /** 206 for a range. */
  status: number;
  headers: FetchResponse["headers"];
  /** The bytes, as they arrive. It throws if they are cut short. */
  body: AsyncGenerator<Uint8Array, void>;
}

/** The server may first have to make what is asked for, such as a large bundle. */
const SILENCE_SECONDS = 120;

/** Starts a download. Only that start is retried. */
export function download(
  connection: Connection,
  route: string,
  input: UntypedInput,
): Promise<Download> {
  const url = connection.buildUrl(route, input);
  const headers = getRequestHeaders(input);

  return connection.retry(async () => {
    const watchdog = new Watchdog(input.signal);
    try {
      const request = connection.request(url, { method: "GET", headers, signal: watchdog.signal });
      const response = await watchdog.watch(request, SILENCE_SECONDS);

      const body = readChunks(connection, response, watchdog, input.signal);
      return { status: response.status, headers: response.headers, body };
    } catch (error) {
      watchdog.abort();
      throw error;
    }
  }, input);
}

async function* readChunks(
  connection: Connection,
  response: FetchResponse,
  watchdog: Watchdog,
  signal: AbortSignal | undefined,
): AsyncGenerator<Uint8Array, void> {
  const reader = response.body?.getReader();

  try {
    while (reader) {
      const { done, value } = await watchdog.watch(reader.read(), SILENCE_SECONDS);
      if (done) return;
      if (value) yield value;
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw connection.toChiError(error);
  } finally {
    watchdog.release();

    // Cancelling a body that has failed rejects with the failure that is already reported.
    reader?.cancel().catch(() => undefined);
  }
}
