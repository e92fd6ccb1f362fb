import type { Message } from "../contract/messages.ts";
import { type Json, wellFormedJson } from "./json.ts";

/** Each message's bytes as last sent, so that a step costs what is new in it and not the whole history. */
export type Encoded = WeakMap<Message, { variant: string; text: string; bytes: Buffer }>;

const COMMA = Buffer.from(",");

/** The items of a JSON array, without its brackets. */
export function itemBytes(items: readonly unknown[]): Buffer {
  return Buffer.from(wellFormedJson(items).slice(1, -1));
}

/** `variant` names everything, besides the message, on which `items` depends. */
export function cachedBytes(encoded: Encoded, message: Message, variant: string, items: () => unknown[]): Buffer {
  const known = encoded.get(message);
  if (known?.variant === variant && known.text === message.text) return known.bytes;
  const bytes = itemBytes(items());
  encoded.set(message, { variant, text: message.text, bytes });
  return bytes;
}

/** Pieces of JSON that make `opening`, the items with commas between them, and `closing`. */
export function joined(opening: Buffer, items: readonly (Buffer | Buffer[])[], closing: Buffer): Buffer[] {
  const pieces = [opening];
  for (const item of items) {
    if (pieces.length > 1) pieces.push(COMMA);
    if (Array.isArray(item)) pieces.push(...item);
    else pieces.push(item);
  }
  pieces.push(closing);
  return pieces;
}

/** The JSON object `fields`, which must not be empty, with `messages` added under `key`. */
export function bodyWith(fields: Json, messages: readonly (Buffer | Buffer[])[], key = "messages"): Buffer {
  const opening = Buffer.from(`${wellFormedJson(fields).slice(0, -1)},"${key}":[`);
  return Buffer.concat(joined(opening, messages, Buffer.from("]}")));
}
