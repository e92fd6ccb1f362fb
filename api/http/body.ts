// Reads request bodies, within limits of size, time and memory.
import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { parseJsonInput } from "../service/json-input.ts";

export const IDLE_TIMEOUT_MS = 30_000;
/** For a body that is held in memory. One that goes to disk may take as long as it needs. */
const WHOLE_TIMEOUT_MS = 300_000;
const DISCARD_TIMEOUT_MS = 30_000;
/** A body this small is never refused for the others' sake. */
const SMALL_BODY_BYTES = 64 * 1024;
const MAX_RESERVED_BYTES = 128 * 1024 * 1024;
const STRICT_UTF8 = new TextDecoder("utf-8", { fatal: true });

/** The bytes that each large body may hold while it arrives. Like memory, this is per process. */
const reservations = new Map<IncomingMessage, number>();

/** Reads a body straight from Node's stream, which is several times cheaper than a Request. */
export function readIncomingBody(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  const declaredBytes = Number(incoming.headers["content-length"] ?? 0);
  if (declaredBytes > limit) return Promise.reject(createTooLargeError(limit));

  // Most bodies have arrived whole with their headers, and need no limit of time or memory.
  if (declaredBytes > 0 && incoming.readableLength === declaredBytes) {
    const body: Buffer = incoming.read();
    incoming.resume();
    return Promise.resolve(body);
  }

  if (!reserveMemory(incoming, declaredBytes)) return Promise.reject(createOverloadError());

  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;

    function onData(chunk: Buffer): void {
      idleTimer.refresh();
      size += chunk.length;

      if (size > limit) fail(createTooLargeError(limit));
      else if (!reserveMemory(incoming, size)) fail(createOverloadError());
      else chunks.push(chunk);
    }

    function onEnd(): void {
      stopReading();
      resolve(Buffer.concat(chunks));
    }

    function onClose(): void {
      fail(new Refusal("invalid_request", "The body was cut short."));
    }

    function onOverdue(): void {
      const detail = `The body took more than ${WHOLE_TIMEOUT_MS / 1000} seconds to arrive.`;
      fail(new Refusal("request_timeout", detail));
    }

    function fail(refusal: Refusal): void {
      stopReading();
      reject(refusal);
    }

    function stopReading(): void {
      clearTimeout(idleTimer);
      clearTimeout(deadline);
      reservations.delete(incoming);
      incoming.off("data", onData).off("end", onEnd).off("close", onClose);
    }

    const idleTimer = setTimeout(() => fail(createIdleError()), IDLE_TIMEOUT_MS);
    const deadline = setTimeout(onOverdue, WHOLE_TIMEOUT_MS);
    incoming.on("data", onData).on("end", onEnd).on("close", onClose);
  });
}

/**
 * Discards what is left of a body once its request has been answered. Hanging up on a client that
 * is still writing would give it a broken pipe in place of the refusal, so it has time to finish.
 */
export function discardUnreadBody(incoming: IncomingMessage, response: ServerResponse): void {
  response.once("finish", () => {
    if (incoming.complete) return;

    const { socket } = incoming;
    const timeout = setTimeout(() => socket.destroy(), DISCARD_TIMEOUT_MS).unref();
    incoming.once("end", () => clearTimeout(timeout));
    incoming.resume();
  });
}

/** Parses a JSON body, which must be UTF-8. A byte order mark is skipped. */
export function parseJsonBody(bytes: Buffer): unknown {
  let text: string;
  try {
    text = STRICT_UTF8.decode(bytes);
  } catch {
    throw new Refusal("invalid_request", "The body is not UTF-8. Encode the JSON as UTF-8.");
  }
  return parseJsonInput(text);
}

/** Returns an upload's file: the body itself, or the first file of a multipart form. */
export async function parseUpload(
  body: Buffer,
  contentType = "",
): Promise<{ bytes: Buffer; name?: string }> {
  if (!/^multipart\/form-data/i.test(contentType)) return { bytes: body };

  const parser = new Response(new Uint8Array(body), { headers: { "content-type": contentType } });
  const form = await parser.formData().catch((error) => {
    throw new Refusal("invalid_request", `The multipart body cannot be read: ${messageOf(error)}`);
  });

  const file = [...form.values()].find((value) => typeof value !== "string");
  if (!file) throw new Refusal("invalid_request", "The multipart body holds no file.");
  return { bytes: Buffer.from(await file.arrayBuffer()), name: file.name };
}

/** Returns false if there is no room. A body that is alone may be as large as its route allows. */
function reserveMemory(incoming: IncomingMessage, bytes: number): boolean {
  if (bytes <= (reservations.get(incoming) ?? SMALL_BODY_BYTES)) return true;

  reservations.delete(incoming);
  const reservedByOthers = [...reservations.values()].reduce((sum, each) => sum + each, 0);
  if (reservedByOthers > 0 && reservedByOthers + bytes > MAX_RESERVED_BYTES) return false;

  reservations.set(incoming, bytes);
  return true;
}

function createOverloadError(): Refusal {
  return new Refusal("unavailable", "Too many large bodies are arriving at once. Try again.");
}

export function createIdleError(): Refusal {
  const detail = `No more of the body came in ${IDLE_TIMEOUT_MS / 1000} seconds.`;
  return new Refusal("request_timeout", detail);
}

export function createTooLargeError(limit: number): Refusal {
  return new Refusal("too_large", `The body is larger than this route's limit of ${limit} bytes.`);
}
