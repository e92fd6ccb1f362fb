// A request's body that goes to disk as it arrives, and so is never all in memory.
import type { IncomingMessage } from "node:http";
import { PassThrough, pipeline } from "node:stream";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { createIdleError, createTooLargeError, IDLE_TIMEOUT_MS } from "./body.ts";

/**
 * Returns a body that is read only once it is iterated. It then fails if it grows past `limit`,
 * stalls or is cut short. What the headers give away is refused at once.
 */
export function checkStreamedBody(
  body: AsyncIterable<Uint8Array>,
  limit: number,
  getHeader: (name: string) => string | undefined,
): AsyncIterable<Uint8Array> {
  if (Number(getHeader("content-length") ?? 0) > limit) throw createTooLargeError(limit);

  if (/^multipart\/form-data/i.test(getHeader("content-type") ?? "")) {
    const detail = "Send the file itself as the body, not a form. With curl, use --data-binary.";
    throw new Refusal("invalid_request", detail);
  }
  if (getHeader("content-range") !== undefined) {
    throw new Refusal("invalid_request", "Send the whole file, with no Content-Range.");
  }

  return limitSize(body, limit);
}

/** Stops at the signal even while its source, such as stdin, is silent. */
export async function* streamLocalBody(
  source: AsyncIterable<Uint8Array>,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  try {
    // A failure of the source fails the last stream too, and is caught there.
    yield* pipeline(source, new PassThrough({ signal }), () => undefined);
  } catch (error) {
    throw new Refusal("invalid_request", `The body was cut short: ${messageOf(error)}`);
  }
}

/** Passes a body on, and throws `too_large` once it has grown past `limit`. */
export async function* limitSize(
  chunks: AsyncIterable<Uint8Array>,
  limit: number,
): AsyncGenerator<Uint8Array> {
  let size = 0;

  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw createTooLargeError(limit);
    yield chunk;
  }
}

/** Node's own iterator will not do: ending it early breaks the connection before the refusal. */
export async function* streamIncomingBody(
  incoming: IncomingMessage,
  getAbortSignal: () => AbortSignal,
): AsyncGenerator<Uint8Array> {
  const signal = getAbortSignal();

  while (true) {
    const chunk: Buffer | null = incoming.read();

    if (chunk) yield chunk;
    else if (incoming.complete) return;
    else if (incoming.destroyed) throw new Refusal("invalid_request", "The body was cut short.");
    else if (signal.aborted) throw new Refusal("unavailable", "The server stops. Upload it again.");
    else await waitForMore(incoming, signal);
  }
}

function waitForMore(incoming: IncomingMessage, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    function stopWaiting(): void {
      clearTimeout(idleTimer);
      incoming.off("readable", onChange).off("close", onChange);
      signal.removeEventListener("abort", onChange);
    }

    function onChange(): void {
      stopWaiting();
      resolve();
    }

    const idleTimer = setTimeout(() => {
      stopWaiting();
      reject(createIdleError());
    }, IDLE_TIMEOUT_MS);
    incoming.on("readable", onChange).on("close", onChange);
    signal.addEventListener("abort", onChange);
  });
}
