import { countOf, type Json, objectsOf, textOf } from "../../base/json.ts";
import type { Image, Message } from "../../contract/messages.ts";
import type { RequestContext } from "./types.ts";

/** A message, and how much of it is sent to this model. */
export interface HistoryEntry {
  message: Message;
  /** Whether its reasoning is sent back. */
  reasoning: boolean;
  /** Whether the signed data in its `host_data` is sent back. */
  signed: boolean;
  /** Those of its images that are sent as images. */
  shown: readonly Image[];
}

const NO_IMAGES: readonly Image[] = [];

/**
 * Returns the history in a shape that every host takes. An assistant message is never first, last,
 * empty or next to another. What is added depends only on earlier messages, so a longer history
 * extends a shorter one and the prompt cache holds.
 */
export function planHistory(context: RequestContext): HistoryEntry[] {
  const { request, target, quirks } = context;
  const keep = target.settings.reasoning_history ?? "all";
  const keepFrom = keep === "all" ? 0 : request.messages.findLastIndex(startsTurn);
  const sendsReasoning = keep !== "drop" && !quirks.omitReasoning;
  const isShown = createImageFilter(context);

  const entries: HistoryEntry[] = [];
  let previousRole = "assistant";
  for (const [index, message] of request.messages.entries()) {
    if (message.role === "assistant") {
      if (!message.tool_calls?.length && !hasWords(message.text)) continue;
      if (previousRole === "assistant") entries.push(createFiller("user"));
    }

    const isOwn = message.model === target.id && index >= keepFrom;
    entries.push({
      message,
      reasoning: isOwn && sendsReasoning,
      // Even under `drop`, a host wants its signed thinking back while its calls are answered.
      signed: isOwn && hasValidSignature(message, index, context),
      shown: message.images?.filter(isShown) ?? NO_IMAGES,
    });
    previousRole = message.role;
  }

  if (previousRole === "assistant") entries.push(createFiller("user"));
  return entries;
}

function startsTurn({ role, kind }: Message): boolean {
  return role === "user" && !kind;
}

function hasValidSignature(
  { host_data: data }: Message,
  index: number,
  { request, quirks, staleSignatures }: RequestContext,
): boolean {
  if (data === undefined || quirks.once?.omitSignatures || staleSignatures.has(data)) return false;
  return index >= (request.rewrittenBefore ?? 0) || !signsPrefix(data);
}

/**
 * Claude's signatures cover all that came before, so a rewrite of the history voids them. Gemini's
 * do not, and it refuses a tool call that comes without its own.
 */
function signsPrefix({ blocks, reasoning_details: details }: Json): boolean {
  if (blocks !== undefined) return true;
  return objectsOf(details).some(({ format }) => textOf(format).startsWith("anthropic"));
}

/** Returns a test for whether an image is sent. Call it once for each image, oldest first. */
function createImageFilter({
  request,
  quirks,
  maxImages,
}: RequestContext): (image: Image) => boolean {
  const counts = request.messages.map(({ images }) => images?.length ?? 0).filter(Boolean);
  const total = counts.reduce((sum, count) => sum + count, 0);
  const limit = Math.min(maxImages, quirks.maxImages ?? maxImages);
  const hidden = imagesToHide(total, counts.at(-1) ?? 0, limit);

  let seen = 0;
  return (image) => {
    seen += 1;
    return seen > hidden && !quirks.refusedImageIds?.has(image.id);
  };
}

/**
 * Returns how many of the oldest images become placeholders, so that at most `max` are left. They
 * go a quarter of the limit at a time, because each change costs the prompt cache. A batch takes
 * no more than it must from the last message that has images, whose count is `newest`.
 */
export function imagesToHide(total: number, newest: number, max: number): number {
  if (total <= max) return 0;

  const excess = total - max;
  const batch = Math.ceil(max / 4) || 1;
  const wholeBatches = Math.ceil(excess / batch) * batch;
  return Math.min(wholeBatches, Math.max(excess, total - newest));
}

/** Returns the ids of the images that are sent as images, oldest first. */
export function listImageIds(entries: readonly HistoryEntry[]): string[] {
  return entries
    .filter(({ shown }) => shown.length > 0)
    .flatMap(({ shown }) => shown.map((image) => image.id));
}

/** Creates a message that only fills a place where a host demands one of that role. */
export function createFiller(role: "user" | "assistant"): HistoryEntry {
  const message = { id: "", role, text: role === "user" ? "Continue." : "(no reply)" };
  return { message, reasoning: false, signed: false, shown: NO_IMAGES };
}

/**
 * Returns an entry's text, with a line for each image that is not sent. No host takes an empty
 * message, so the result is empty only when images are sent in its place.
 */
export function textWithPlaceholders({ message, shown }: HistoryEntry): string {
  const hidden = (message.images ?? NO_IMAGES).filter((image) => !shown.includes(image));
  const lines = hidden.map(
    ({ name, width, height }) => `[image not shown: ${name}, ${width}x${height}]`,
  );
  if (hasWords(message.text)) lines.unshift(message.text);
  if (lines.length > 0) return lines.join("\n");

  const hasImages = shown.length > 0;
  if (message.role === "tool") return hasImages ? "(an image)" : "(no output)";
  return hasImages ? "" : "(empty message)";
}

/** Whether the text holds anything but white space. */
export function hasWords(text: string): boolean {
  return /\S/.test(text);
}

/**
 * Returns an assistant message's parts in the order in which its host wrote them. `layout` holds
 * the signed blocks whole. Between them it has a `tool_use` block for each call, and a `text`
 * block with a length for each piece of the text. What the layout does not place goes last.
 */
export function restoreLayout(
  layout: readonly Json[],
  text: string,
  calls: readonly Json[],
  formatText: (piece: string, block: Json) => Json,
): Json[] {
  const parts: Json[] = [];
  const callsLeft = [...calls];
  let textLeft = text;

  for (const block of layout) {
    if (block.type === "tool_use") {
      parts.push(...callsLeft.splice(0, 1));
    } else if (block.type === "text") {
      const piece = textLeft.slice(0, countOf(block.length) ?? 0);
      textLeft = textLeft.slice(piece.length);
      if (hasWords(piece)) parts.push(formatText(piece, block));
    } else {
      parts.push(block);
    }
  }

  if (hasWords(textLeft)) parts.push(formatText(textLeft, {}));
  return [...parts, ...callsLeft];
}
