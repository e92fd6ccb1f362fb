import { countOf, type Json, objectOf, objectsOf, textOf } from "../../base/json.ts";
import { HostError } from "../errors.ts";
import type { Channel, Reply } from "../types.ts";
import type { RawReply, ReplyListener, ReplyReader, TokenCounts } from "./types.ts";

const DELTA_CHANNELS: Readonly<Record<string, Channel>> = {
  "response.output_text.delta": "text",
  "response.refusal.delta": "text",
  "response.reasoning_summary_text.delta": "reasoning",
  "response.reasoning_text.delta": "reasoning",
};
const FINAL_STATUSES = ["completed", "incomplete"];

/** Goes between two messages of one reply, and between two parts of its reasoning. */
const SEPARATOR = "\n\n";

/** Reads a stream of OpenAI's Responses API. Deltas are only shown: whole items make the reply. */
export class ResponsesReader implements ReplyReader {
  private readonly items: Json[] = [];
  /** The part of the reply from which each channel's last delta came. */
  private readonly lastParts = new Map<Channel, string>();
  private response: Json = {};

  constructor(private readonly listener: ReplyListener) {}

  get finished(): boolean {
    return FINAL_STATUSES.includes(textOf(this.response.status));
  }

  read(frame: Json): void {
    const type = textOf(frame.type);
    if (type === "error") throw new HostError({ body: JSON.stringify(frame) });
    if (type === "response.output_item.added") this.listener.onOutput("");
    if (textOf(frame.delta)) this.listener.onOutput(textOf(frame.delta));
    if (type === "response.output_item.done") this.items.push(objectOf(frame.item));

    const channel = DELTA_CHANNELS[type];
    if (channel) this.showDelta(channel, frame);

    const response = objectOf(frame.object === "response" ? frame : frame.response);
    if (response.status === "failed") {
      throw new HostError({ body: JSON.stringify(objectOf(response.error)) });
    }
    if (response.status) this.response = response;
  }

  getReply(): RawReply {
    // An item that was cut off may be in the closing list alone.
    const closingItems = objectsOf(this.response.output);
    const items = closingItems.length > this.items.length ? closingItems : this.items;

    const { text, layout } = extractText(items);
    const calls = items
      .filter(({ type }) => type === "function_call")
      .map((call) => ({ name: textOf(call.name), arguments: textOf(call.arguments) }));

    return {
      text,
      reasoning: extractReasoning(items),
      calls,
      finish: getFinish(this.response, items),
      counts: parseCounts(objectOf(this.response.usage)),
      model: textOf(this.response.model),
      // Kept even with no reasoning in it: it tells a new worker which API the conversation is on.
      hostData: { items: layout },
    };
  }

  private showDelta(channel: Channel, frame: Json): void {
    const text = textOf(frame.delta);
    if (!text) return;

    const part = `${frame.item_id} ${frame.summary_index}`;
    const lastPart = this.lastParts.get(channel) ?? part;
    this.lastParts.set(channel, part);
    this.listener.onDelta(channel, part === lastPart ? text : SEPARATOR + text);
  }
}

function getPartTexts(parts: unknown): string[] {
  return objectsOf(parts).map(({ text, refusal }) => textOf(text ?? refusal));
}

/**
 * Returns the reply's text, and the layout that `restoreLayout` needs to send it back. The items'
 * ids are dropped, because they name items that the host has not stored.
 */
function extractText(items: readonly Json[]): { text: string; layout: Json[] } {
  let text = "";
  const layout: Json[] = [];

  for (const { type, content, phase, summary, encrypted_content } of items) {
    if (type === "function_call") layout.push({ type: "tool_use" });
    if (type === "reasoning" && encrypted_content) {
      layout.push({ type, summary: summary ?? [], encrypted_content });
    }

    const words = type === "message" ? getPartTexts(content).join("") : "";
    if (!words) continue;

    const piece = text ? SEPARATOR + words : words;
    const block = { type: "text", length: piece.length };
    layout.push(textOf(phase) ? { ...block, phase } : block);
    text += piece;
  }

  return { text, layout };
}

function extractReasoning(items: readonly Json[]): string {
  return items
    .filter(({ type }) => type === "reasoning")
    .flatMap(({ summary, content }) => [...getPartTexts(summary), ...getPartTexts(content)])
    .filter(Boolean)
    .join(SEPARATOR);
}

function getFinish(response: Json, items: readonly Json[]): Reply["finish"] {
  const parts = items.flatMap(({ content }) => objectsOf(content));
  if (parts.some(({ type }) => type === "refusal")) return "refusal";
  if (objectOf(response.incomplete_details).reason === "content_filter") return "refusal";
  return response.status === "incomplete" ? "length" : "stop";
}

function parseCounts(usage: Json): TokenCounts {
  const details = objectOf(usage.input_tokens_details);
  return {
    input: countOf(usage.input_tokens),
    output: countOf(usage.output_tokens),
    cached: countOf(details.cached_tokens),
    cacheWritten: countOf(details.cache_write_tokens),
  };
}
