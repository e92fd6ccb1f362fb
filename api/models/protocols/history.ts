import { objectsOf, textOf } from "../../base/json.ts";
import type { Image, Message } from "../../contract/messages.ts";
import type { Ask } from "./types.ts";

/** A message, and how much of it goes to this model. */
export interface Entry {
  message: Message;
  /** Whether its reasoning goes back. */
  reasoning: boolean;
  /** Whether the signed data in its `host_data` goes back. */
  signed: boolean;
  /** Those of its images that go as images. */
  shown: readonly Image[];
}

const NONE: readonly Image[] = [];

export function filler(role: "user" | "assistant"): Entry {
  const message = { id: "", role, text: role === "user" ? "Continue." : "(no reply)" };
  return { message, reasoning: false, signed: false, shown: NONE };
}

/** An entry's text, with a line for each image that stays behind. No host takes an empty message. */
export function textWithPlaceholders({ message, shown }: Entry): string {
  const left = (message.images ?? NONE).filter((image) => !shown.includes(image));
  const lines = left.map(
    ({ name, width, height }) => `[image not shown: ${name}, ${width}x${height}]`,
  );
  const text = [...(hasWords(message.text) ? [message.text] : []), ...lines].join("\n");
  if (text || (shown.length > 0 && message.role !== "tool")) return text;
  if (shown.length > 0) return "(an image)";
  return message.role === "tool" ? "(no output)" : "(empty message)";
}

export function hasWords(text: string): boolean {
  return /\S/.test(text);
}

/** Old images go in batches, because each change to what is shown costs the prompt cache. */
export function imagesToHide(total: number, newest: number, max: number): number {
  if (total <= max) return 0;
  const batch = Math.ceil(max / 4) || 1;
  return Math.min(Math.ceil((total - max) / batch) * batch, Math.max(total - max, total - newest));
}

/**
 * The history in a shape that every host takes: it starts and ends with no assistant message, has no empty one and
 * never two in a row. What is added depends only on earlier messages, so a longer history extends a shorter one.
 */
export function planHistory({ request, target, quirks, maxImages, staleSignatures }: Ask): Entry[] {
  const { messages, rewrittenBefore = 0 } = request;
  const keep = target.settings.reasoning_history ?? "all";
  const turnStart =
    keep === "all" ? 0 : messages.findLastIndex(({ role, kind }) => role === "user" && !kind);
  const counts = messages.map(({ images }) => images?.length ?? 0).filter(Boolean);
  const total = counts.reduce((sum, count) => sum + count, 0);
  let toHide = imagesToHide(
    total,
    counts.at(-1) ?? 0,
    Math.min(maxImages, quirks.maxImages ?? maxImages),
  );

  const entries: Entry[] = [];
  let last = "assistant";
  for (const [index, message] of messages.entries()) {
    const { role, host_data: data } = message;
    if (role === "assistant") {
      if (!message.tool_calls?.length && !hasWords(message.text)) continue;
      if (last === "assistant") entries.push(filler("user"));
    }
    const own = message.model === target.id && index >= turnStart;
    const intact = data !== undefined && !quirks.once?.unsigned && !staleSignatures.has(data);
    entries.push({
      message,
      reasoning: own && keep !== "drop" && !quirks.noReasoningBack,
      // Even under `drop`: a host that signs its thinking wants it back while its tool calls are answered.
      signed: own && intact && (index >= rewrittenBefore || !bindsPrefix(data)),
      shown:
        message.images?.filter((image) => toHide-- <= 0 && !quirks.refusedImages?.has(image.id)) ??
        NONE,
    });
    last = role;
  }
  if (last === "assistant") entries.push(filler("user"));
  return entries;
}

/** Claude's signatures cover all that came before. Gemini's do not, and it refuses a tool call without its own. */
function bindsPrefix({ blocks, reasoning_details: details }: Record<string, unknown>): boolean {
  return (
    blocks !== undefined ||
    objectsOf(details).some(({ format }) => textOf(format).startsWith("anthropic"))
  );
}

export function imageIds(entries: readonly Entry[]): string[] {
  return entries
    .filter(({ shown }) => shown.length > 0)
    .flatMap(({ shown }) => shown.map((image) => image.id));
}
