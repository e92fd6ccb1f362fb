import { countOf, type Json, objectOf, objectsOf, textOf } from "../../base/json.ts";
import { HostError } from "../errors.ts";
import type { Reply } from "../types.ts";
import type { RawReply, RawToolCall, ReplyListener, ReplyReader, TokenCounts } from "./types.ts";

const STOP_REASONS: Readonly<Record<string, Reply["finish"]>> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
};

/** The fields of a content block that arrive in pieces. */
const STREAMED_FIELDS = ["text", "thinking", "signature", "partial_json"];

/** Reads Anthropic's Messages stream. Events and blocks that it does not know are skipped. */
export class AnthropicReader implements ReplyReader {
  /** The content blocks, by their index in the stream. */
  private readonly blocks = new Map<unknown, Json>();
  private readonly usage = new Map<string, number>();
  private stopReason = "";
  private model = "";

  constructor(private readonly listener: ReplyListener) {}

  get finished(): boolean {
    return this.stopReason !== "";
  }

  read(frame: Json): void {
    this.readContent(frame);
    this.model ||= textOf(frame.model ?? objectOf(frame.message).model);

    // Each figure is a running total.
    const usage = objectOf(frame.usage ?? objectOf(frame.message).usage);
    for (const [name, value] of Object.entries(usage)) {
      if (typeof value === "number") this.usage.set(name, value);
    }

    const reason = textOf(objectOf(frame.delta).stop_reason ?? frame.stop_reason);
    // Such a reply is void, and its tool calls must not run.
    if (reason === "schema_enforcement_failed") throw new HostError({ code: "CUT", body: reason });
    if (reason) this.stopReason = reason;
  }

  getReply(): RawReply {
    const blocks = [...this.blocks.values()];
    const layout = blocks.flatMap(toLayoutBlock);
    const hasSignedBlocks = layout.some(({ type }) => type !== "text" && type !== "tool_use");

    return {
      text: blocks.map((block) => textOf(block.text)).join(""),
      reasoning: blocks.map((block) => textOf(block.thinking)).join(""),
      calls: blocks.filter((block) => block.type === "tool_use").map(toToolCall),
      finish: STOP_REASONS[this.stopReason] ?? "stop",
      counts: this.getCounts(),
      model: this.model,
      hostData: hasSignedBlocks ? { blocks: layout } : undefined,
    };
  }

  private getCounts(): TokenCounts {
    const uncached = countOf(this.usage.get("input_tokens")) ?? 0;
    const cached = countOf(this.usage.get("cache_read_input_tokens")) ?? 0;
    const cacheWritten = countOf(this.usage.get("cache_creation_input_tokens")) ?? 0;
    const output = countOf(this.usage.get("output_tokens"));
    return { input: uncached + cached + cacheWritten, output, cached, cacheWritten };
  }

  private readContent(frame: Json): void {
    switch (frame.type) {
      case "content_block_start":
        this.startBlock(frame.index, objectOf(frame.content_block));
        break;
      case "content_block_delta":
        this.extendBlock(frame.index, objectOf(frame.delta));
        break;
      case "message":
        for (const [index, block] of objectsOf(frame.content).entries()) {
          this.startBlock(index, block);
        }
        break;
    }
  }

  private startBlock(index: unknown, block: Json): void {
    this.blocks.set(index, block);
    this.show(block);
  }

  private extendBlock(index: unknown, delta: Json): void {
    const block = this.blocks.get(index);
    if (!block) return;

    for (const field of STREAMED_FIELDS) {
      if (typeof delta[field] === "string") block[field] = textOf(block[field]) + delta[field];
    }
    this.show(delta);
  }

  private show({ text, thinking, name, partial_json: input }: Json): void {
    this.listener.onOutput([thinking, text, name, input].map(textOf).join(""));
    this.listener.onDelta("reasoning", textOf(thinking));
    this.listener.onDelta("text", textOf(text));
  }
}

/** Returns what `restoreLayout` needs of a block to put it back in its place, if anything. */
function toLayoutBlock({ type, text, thinking, signature, data }: Json): Json[] {
  if (type === "text") return [{ type, length: textOf(text).length }];
  if (type === "tool_use") return [{ type }];
  if (type === "redacted_thinking") return [{ type, data }];
  if (type === "thinking" && signature) return [{ type, thinking: textOf(thinking), signature }];
  return [];
}

/** A stream gives a call's arguments as `partial_json`, and a whole reply as `input`. */
function toToolCall({ name, partial_json: streamed, input }: Json): RawToolCall {
  const hasInput = Object.keys(objectOf(input)).length > 0;
  const whole = hasInput ? JSON.stringify(input) : "";
  return { name: textOf(name), arguments: textOf(streamed) || whole };
}
