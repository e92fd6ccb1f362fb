import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "../base/errors.ts";
import { decodeText } from "../base/text-file.ts";
import { Refusal } from "../contract/refusal.ts";
import { parseJsonInput } from "../service/json-input.ts";

const SILENCE_MS = 30_000;
const LINGER_MS = 30_000;
/** A body this small is never refused for the others' sake. */
const SMALL_BYTES = 64 * 1024;
const ARRIVING_BYTES = 128 * 1024 * 1024;

/** The bytes that each large body which is arriving may hold. Memory is the whole process's, and so is this. */
const claims = new Map<IncomingMessage, number>();

/** A body that is alone may be as large as its route allows. */
function claim(incoming: IncomingMessage, bytes: number): boolean {
  if (bytes <= (claims.get(incoming) ?? SMALL_BYTES)) return true;
  claims.delete(incoming);
  const others = [...claims.values()].reduce((sum, each) => sum + each, 0);
  if (others > 0 && others + bytes > ARRIVING_BYTES) return false;
  claims.set(incoming, bytes);
  return true;
}

const crowded = (): Refusal =>
  new Refusal("unavailable", "Too many large bodies are arriving at once. Try again.");

function tooLarge(limit: number): Refusal {
  return new Refusal("too_large", `The body is larger than this route's limit of ${limit} bytes.`);
}

/** Straight from Node's stream, which is several times cheaper than through a Request. */
export function readIncoming(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  const declared = Number(incoming.headers["content-length"] ?? 0);
  if (declared > limit) return Promise.reject(tooLarge(limit));
  if (!claim(incoming, declared)) return Promise.reject(crowded());
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (refusal?: Refusal): void => {
      clearTimeout(silence);
      claims.delete(incoming);
      incoming.off("data", take).off("end", finish).off("close", cut);
      if (refusal) reject(refusal);
      else resolve(Buffer.concat(chunks));
    };
    const take = (chunk: Buffer): void => {
      silence.refresh();
      size += chunk.length;
      if (size > limit) finish(tooLarge(limit));
      else if (claim(incoming, size)) chunks.push(chunk);
      else finish(crowded());
    };
    const cut = (): void => finish(new Refusal("invalid_request", "The body was cut short."));
    const silence = setTimeout(
      () =>
        finish(
          new Refusal(
            "request_timeout",
            `No more of the body came in ${SILENCE_MS / 1000} seconds.`,
          ),
        ),
      SILENCE_MS,
    );
    incoming.on("data", take).on("end", finish).on("close", cut);
  });
}

/**
 * Discards what is left of a body once its request has been answered. Hanging up on a client that is still writing
 * would give it a broken pipe in place of the refusal, so it has a while to finish.
 */
export function discardRest(incoming: IncomingMessage, response: ServerResponse): void {
  response.once("finish", () => {
    if (incoming.complete) return;
    const { socket } = incoming;
    const late = setTimeout(() => socket.destroy(), LINGER_MS).unref();
    incoming.once("end", () => clearTimeout(late)).resume();
  });
}

export async function readRequest(request: Request, limit: number): Promise<Buffer> {
  const bytes = Buffer.from(await request.arrayBuffer());
  if (bytes.length > limit) throw tooLarge(limit);
  return bytes;
}

export function parseJson(bytes: Buffer): unknown {
  return parseJsonInput(decodeText(bytes));
}

/** An upload's bytes: the body itself, or the first file of a multipart form. */
export async function uploadedFile(
  bytes: Buffer,
  type = "",
): Promise<{ bytes: Buffer; name?: string }> {
  if (!/^multipart\/form-data/i.test(type)) return { bytes };
  const form = await new Response(new Uint8Array(bytes), { headers: { "content-type": type } })
    .formData()
    .catch((error) => {
      throw new Refusal(
        "invalid_request",
        `The multipart body cannot be read: ${messageOf(error)}`,
      );
    });
  const file = [...form.values()].find((value) => typeof value !== "string");
  if (!file) throw new Refusal("invalid_request", "The multipart body holds no file.");
  return { bytes: Buffer.from(await file.arrayBuffer()), name: file.name };
}
