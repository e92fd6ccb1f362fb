import { type Json, wellFormedJson } from "../../base/json.ts";
import type { Message, ToolSpec } from "../../contract/messages.ts";

type Encodable = Message | readonly ToolSpec[];

/** The bytes of each message and list of tools as last sent, so that a step costs only what is new in it. */
export type Encoded = WeakMap<Encodable, { variant: string; text: string; bytes: Buffer }>;

const COMMA = Buffer.from(",");

/** The items of a JSON array, without its brackets. */
export function itemBytes(items: readonly unknown[]): Buffer {
  return Buffer.from(wellFormedJson(items).slice(1, -1));
}

/** `variant` names everything, besides `source`, on which `items` depends. */
export function cachedBytes(
  encoded: Encoded,
  source: Encodable,
  variant: string,
  items: () => unknown[],
): Buffer {
  const known = encoded.get(source);
  const text = "text" in source ? source.text : "";
  if (known?.variant === variant && known.text === text) return known.bytes;
  const bytes = itemBytes(items());
  encoded.set(source, { variant, text, bytes });
  return bytes;
}

/** Pieces of JSON that make `opening`, the items with commas between them, and `closing`. */
export function joined(
  opening: Buffer,
  items: readonly (Buffer | Buffer[])[],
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

/** The JSON object `fields`, which must not be empty, with any `tools` added, and `messages` under `key`. */
export function bodyWith(
  fields: Json,
  tools: Buffer,
  messages: readonly (Buffer | Buffer[])[],
  key = "messages",
): Buffer {
  const head = Buffer.from(wellFormedJson(fields).slice(0, -1));
  const listed = tools.length > 0 ? [Buffer.from(',"tools":['), tools, Buffer.from("]")] : [];
  return Buffer.concat([
    head,
    ...listed,
    ...joined(Buffer.from(`,"${key}":[`), messages, Buffer.from("]}")),
  ]);
}
