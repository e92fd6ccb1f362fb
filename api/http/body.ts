import type { IncomingMessage } from "node:http";
import { decodeText } from "../config/text-file.ts";
import { LIMITS } from "../contract/limits.ts";
import { messageOf, Refusal } from "../contract/refusal.ts";

const SILENCE_MS = 30_000;

function tooLarge(limit: number): Refusal {
  return new Refusal("too_large", `The body is larger than this route's limit of ${limit} bytes.`);
}

/** Straight from Node's stream, which is several times cheaper than through a Request. */
export function readIncoming(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  if (Number(incoming.headers["content-length"]) > limit) return Promise.reject(tooLarge(limit));
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (refusal?: Refusal): void => {
      clearTimeout(silence);
      incoming.off("data", take).off("end", finish).off("close", cut);
      if (refusal) reject(refusal);
      else resolve(Buffer.concat(chunks));
    };
    const take = (chunk: Buffer): void => {
      silence.refresh();
      size += chunk.length;
      if (size > limit) finish(tooLarge(limit));
      else chunks.push(chunk);
    };
    const cut = (): void => finish(new Refusal("invalid_request", "The body was cut short."));
    const silence = setTimeout(
      () => finish(new Refusal("request_timeout", `No more of the body came in ${SILENCE_MS / 1000} seconds.`)),
      SILENCE_MS,
    );
    incoming.on("data", take).on("end", finish).on("close", cut);
  });
}

export async function readRequest(request: Request, limit: number): Promise<Buffer> {
  const bytes = Buffer.from(await request.arrayBuffer());
  if (bytes.length > limit) throw tooLarge(limit);
  return bytes;
}

function checkDepth(text: string): void {
  let depth = 0;
  for (let at = 0, quoted = false; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === "\\" ? 1 : 0;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > LIMITS.json_depth) {
      throw new Refusal("too_large", `The body nests deeper than ${LIMITS.json_depth} levels.`);
    }
  }
}

export function parseJson(bytes: Buffer): unknown {
  const text = decodeText(bytes);
  if (text.trim() === "") return {};
  checkDepth(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("invalid_request", `The body is not JSON: ${messageOf(error)}`);
  }
}

/** An upload's bytes: the body itself, or the first file of a multipart form. */
export async function uploadedFile(bytes: Buffer, type = ""): Promise<{ bytes: Buffer; name?: string }> {
  if (!/^multipart\/form-data/i.test(type)) return { bytes };
  const form = await new Response(new Uint8Array(bytes), { headers: { "content-type": type } })
    .formData()
    .catch((error) => {
      throw new Refusal("invalid_request", `The multipart body cannot be read: ${messageOf(error)}`);
    });
  const file = [...form.values()].find((value) => typeof value !== "string");
  if (!file) throw new Refusal("invalid_request", "The multipart body holds no file.");
  return { bytes: Buffer.from(await file.arrayBuffer()), name: file.name };
}
