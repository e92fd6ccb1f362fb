// A request body is put together from bytes that are already encoded, so that a step of a long
// conversation costs only what is new in it.

import { type Json, wellFormedJson } from "../../base/json.ts";
import type { Message, ToolSpec } from "../../contract/messages.ts";

type Encodable = Message | readonly ToolSpec[];

/** One item of a JSON array, whole or in pieces. */
type EncodedItem = Buffer | Buffer[];

/** The bytes of each message and each list of tools, as they were last sent. */
export type EncodingCache = WeakMap<Encodable, { variant: string; text: string; bytes: Buffer }>;

const COMMA = Buffer.from(",");
const TOOLS_START = Buffer.from(',"tools":[');
const TOOLS_END = Buffer.from("]");
const BODY_END = Buffer.from("]}");

/** Encodes the items of a JSON array, without its brackets. */
export function encodeItems(items: readonly unknown[]): Buffer {
  return Buffer.from(wellFormedJson(items).slice(1, -1));
}

/**
 * Like `encodeItems`, but reuses the bytes that `source` gave last time. `variant` must name
 * everything besides `source` on which the items depend.
 */
export function encodeCached(
  cache: EncodingCache,
  source: Encodable,
  variant: string,
  createItems: () => unknown[],
): Buffer {
  const cached = cache.get(source);
  const text = "text" in source ? source.text : "";
  if (cached?.variant === variant && cached.text === text) return cached.bytes;

  const bytes = encodeItems(createItems());
  cache.set(source, { variant, text, bytes });
  return bytes;
}

/** Returns `opening`, the items with commas between them, and `closing`, without copying bytes. */
export function joinItems(
  opening: Buffer,
  items: readonly EncodedItem[],
  closing: Buffer,
): Buffer[] {
  const pieces = [opening];
  for (const item of items) {
    if (pieces.length > 1) pieces.push(COMMA);
    if (Array.isArray(item)) pieces.push(...item);
    else pieces.push(item);
  }

  pieces.push(closing);
  return pieces;
}

/** Encodes a JSON object of `fields`, which must not be empty, any tools, and the messages. */
export function encodeBody(
  fields: Json,
  tools: Buffer,
  messages: readonly EncodedItem[],
  messagesKey = "messages",
): Buffer {
  const pieces: Buffer[] = [Buffer.from(wellFormedJson(fields).slice(0, -1))];
  if (tools.length > 0) pieces.push(TOOLS_START, tools, TOOLS_END);

  const history = joinItems(Buffer.from(`,"${messagesKey}":[`), messages, BODY_END);
  return Buffer.concat(pieces.concat(history));
}
