// Decides what a compaction does. The conversation is divided into a head, which a summary and the
// preserved texts replace, and a tail, which stays.
import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { applyStubs } from "../../session/conversation.ts";
import { type Capacity, subtractReserve } from "./capacity.ts";
import type { ContextState, Stubs } from "./context-state.ts";
import { collectPreservedTexts, type PreservedText } from "./preserved-text.ts";
import { measureMessage, measureMessages } from "./token-estimator.ts";
import { findFairCap, formatWithoutImages, truncateToFile } from "./truncate.ts";

/** The share of the capacity that a compaction leaves filled, so that the next one is far off. */
const RESULT_SHARE = 0.5;
const SUMMARY_SHARE = 0.12;
const PRESERVED_SHARE = 0.4;
const MAX_SUMMARY_TOKENS = 2500;
const MAX_TAIL_TOKENS = 30_000;
/** A truncated message needs this much to say where the whole is, and to show some of it. */
const MIN_TRUNCATED_BYTES = 300;

/**
 * Why a compaction is tried: the estimate passed a `threshold`, the host reported an `overflow`, or
 * the user gave the `command`, which summarises even a short conversation.
 */
export type CompactionTrigger = "threshold" | "overflow" | "command";

export interface CompactionPlan {
  /** The messages before this index are summarised. */
  tailStart: number;
  summaryBytes: number;
  /** What follows the summary word for word. */
  preserved: PreservedText[];
  /** Shortened texts for those of the tail's messages that are too large. */
  stubs: Stubs;
}

/** Returns undefined if the conversation turns out to fit. */
export function planCompaction(
  context: ContextState,
  capacity: Capacity,
  trigger: CompactionTrigger,
): CompactionPlan | undefined {
  const { session, estimator } = context;
  const { messages } = session.conversation;
  const { tokensPerByte, excessFactor } = estimator;

  const limitBytes = capacity.limit / tokensPerByte;
  const preserved = collectPreservedTexts(context, limitBytes);
  // A budget gives way to what must stay, or every step would compact again.
  const neededBytes = measureTexts(preserved) / PRESERVED_SHARE;
  const targetBytes = Math.min(limitBytes, Math.max(capacity.target / tokensPerByte, neededBytes));

  const messageTokens = estimator.totalTokens - estimator.promptTokens;
  const fits = messageTokens <= subtractReserve(targetBytes * tokensPerByte);
  if (trigger === "threshold" && fits) return undefined;

  const summaryBytes = Math.min(targetBytes * SUMMARY_SHARE, MAX_SUMMARY_TOKENS / tokensPerByte);
  const spareBytes = targetBytes * RESULT_SHARE - (summaryBytes + measureTexts(preserved));
  // Where the host counts more than the text explains, its count decides how much goes.
  let tailBytes = Math.min(spareBytes, MAX_TAIL_TOKENS / tokensPerByte) / excessFactor;
  if (trigger === "command") tailBytes = Math.min(tailBytes, measureMessages(messages) / 3);

  const split = findTailStart(messages, tailBytes);
  const head = messages.slice(0, split);
  const tail = messages.slice(split);
  const oldHeadBytes = measureMessages(head);
  const newHeadBytes = summaryBytes + measureTexts(omitKept(preserved, tail));
  const shouldSummarise =
    trigger === "command"
      ? head.some(({ kind }) => kind !== "summary")
      : oldHeadBytes * excessFactor > newHeadBytes;

  // Only the newest step or message can be too large by itself.
  const headBytes = shouldSummarise ? newHeadBytes : oldHeadBytes;
  const allowedBytes = subtractReserve(capacity.limit) / tokensPerByte - headBytes;
  let stubs: Stubs | undefined = new Map();
  if (measureMessages(tail) > allowedBytes) {
    stubs = truncateMessages(session, tail, Math.min(allowedBytes, limitBytes * RESULT_SHARE));
  }
  // A tail that cannot be shortened goes into the summary too.
  if (!stubs) return { tailStart: messages.length, summaryBytes, preserved, stubs: new Map() };

  const tailStart = shouldSummarise ? split : 0;
  const kept = messages.slice(tailStart);
  return { tailStart, summaryBytes, preserved: omitKept(preserved, kept), stubs };
}

function measureTexts(texts: PreservedText[]): number {
  return texts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
}

/** Leaves out the texts whose own messages stay in the conversation. */
function omitKept(texts: PreservedText[], kept: readonly Message[]): PreservedText[] {
  const keptIds = new Set(kept.map(({ id }) => id));
  return texts.filter(({ messageId }) => !keptIds.has(messageId ?? ""));
}

/**
 * Returns the start of the longest tail within `bytes` that parts no call from its result. The tail
 * always holds the newest step or user's message, with its results and chi's notes on it.
 */
function findTailStart(messages: readonly Message[], bytes: number): number {
  const newest = messages.findLastIndex(
    ({ role, kind }) => role !== "tool" && kind !== "turn_note",
  );

  let start = Math.max(0, newest);
  let size = 0;
  for (const [index, message] of [...messages.entries()].reverse()) {
    size += measureMessage(message);
    if (size > bytes) break;
    if (message.role !== "tool") start = Math.min(start, index);
  }
  return start;
}

/** Shortens the longest messages so that all fit in `bytes`. Undefined if that is not enough. */
function truncateMessages(
  session: LiveSession,
  messages: readonly Message[],
  bytes: number,
): Stubs | undefined {
  const removeContent = (message: Message): Message => applyStubs(message, "");
  const measureContent = (message: Message): number =>
    measureMessage(message) - measureMessage(removeContent(message));

  const fixedBytes = measureMessages(messages.map(removeContent));
  const cap = findFairCap(messages.map(measureContent), bytes - fixedBytes);
  if (cap < MIN_TRUNCATED_BYTES) return undefined;

  const stubs: Stubs = new Map();
  for (const message of messages) {
    if (measureContent(message) <= cap) continue;
    const text = message.images ? formatWithoutImages(message) : message.text;
    stubs.set(message.id, truncateToFile(session, text, cap, message.output_id));
  }
  return stubs;
}
