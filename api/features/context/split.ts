// Where a compaction divides the conversation, and how it shortens what it keeps. Sizes are in bytes.
import type { Message } from "../../contract/messages.ts";
import { stubbed } from "../../session/conversation.ts";
import { joinEnds } from "../../tools/cut-output.ts";
import { weigh, weighAll } from "./meter.ts";

/** A shortened message needs this much to say where the whole is, and to show something of it. */
const LEAST_TEXT_BYTES = 300;

/** Where the newest step or user's message starts, with its results and chi's notes on it. */
export function newestStart(messages: readonly Message[]): number {
  return Math.max(
    0,
    messages.findLastIndex(({ role, kind }) => role !== "tool" && kind !== "turn_note"),
  );
}

/** The start of the longest tail within `bytes` that parts no call from its result. It always holds the newest step. */
export function tailStart(messages: readonly Message[], bytes: number): number {
  let start = newestStart(messages);
  let size = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index];
    size += message ? weigh(message) : 0;
    if (size > bytes) break;
    if (message?.role !== "tool") start = Math.min(start, index);
  }
  return start;
}

/** The largest cap on each of `sizes` that keeps their sum within `total`. */
export function fairCap(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return Math.floor(share);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

/** The messages to shorten so that all fit in `bytes`, and to what size. Undefined when shortening cannot do it. */
export function shortening(
  messages: readonly Message[],
  bytes: number,
): { long: Message[]; cap: number } | undefined {
  const bare = (message: Message): Message => stubbed(message, "");
  const loose = (message: Message): number => weigh(message) - weigh(bare(message));
  const cap = fairCap(messages.map(loose), bytes - weighAll(messages.map(bare)));
  return cap < LEAST_TEXT_BYTES
    ? undefined
    : { long: messages.filter((message) => loose(message) > cap), cap };
}

/** Both ends of a text, within about `bytes`. */
export function endsOf(text: string, bytes: number, note = "cut"): string {
  const size = Buffer.byteLength(text);
  return size <= bytes
    ? text
    : joinEnds(text, note, text, Math.floor((bytes * text.length) / size));
}
