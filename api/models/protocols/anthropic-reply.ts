import { countOf, type Json, objectOf, objectsOf, textOf } from "../../base/json.ts";
import { HostFault } from "../host-fault.ts";
import type { Reply } from "../types.ts";
import type { Draft, ReplyReader, Sink } from "./types.ts";

const FINISHES: Readonly<Record<string, Reply["finish"]>> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
};
const STREAMED_FIELDS = ["text", "thinking", "signature", "partial_json"];

function layoutOf(block: Json): Json[] {
  const { type, thinking, signature, data } = block;
  if (type === "text") return [{ type, length: textOf(block.text).length }];
  if (type === "tool_use") return [{ type }];
  if (type === "redacted_thinking") return [{ type, data }];
  return type === "thinking" && signature ? [{ type, thinking: textOf(thinking), signature }] : [];
}

/** Reads Anthropic's Messages stream. Events and blocks that it does not know are skipped. */
export class AnthropicReader implements ReplyReader {
  private readonly blocks = new Map<unknown, Json>();
  private readonly usage = new Map<string, number>();
  private stopReason = "";

  constructor(private readonly sink: Sink) {}

  get finished(): boolean {
    return this.stopReason !== "";
  }

  read(frame: Json): void {
    const delta = objectOf(frame.delta);
    if (frame.type === "content_block_start")
      this.start(frame.index, objectOf(frame.content_block));
    else if (frame.type === "content_block_delta") this.extend(frame.index, delta);
    else if (frame.type === "message")
      for (const [index, block] of objectsOf(frame.content).entries()) this.start(index, block);
    // Each figure is a running total.
    for (const [name, value] of Object.entries(
      objectOf(frame.usage ?? objectOf(frame.message).usage),
    )) {
      if (typeof value === "number") this.usage.set(name, value);
    }
    const reason = textOf(delta.stop_reason ?? frame.stop_reason);
    // Such a reply is void, and its tool calls must not run.
    if (reason === "schema_enforcement_failed") throw new HostFault({ code: "CUT", body: reason });
    this.stopReason = reason || this.stopReason;
  }

  draft(): Draft {
    const blocks = [...this.blocks.values()];
    const all = (field: string): string[] =>
      blocks.map((block) => textOf(block[field])).filter(Boolean);
    const layout = blocks.flatMap(layoutOf);
    const count = (name: string): number | undefined => countOf(this.usage.get(name));
    const fresh = count("input_tokens");
    const cached = count("cache_read_input_tokens") ?? 0;
    const cacheWritten = count("cache_creation_input_tokens") ?? 0;
    return {
      text: all("text").join(""),
      reasoning: all("thinking").join(""),
      calls: blocks
        .filter((block) => block.type === "tool_use")
        .map(({ name, partial_json, input }) => ({
          name: textOf(name),
          arguments:
            textOf(partial_json) ||
            (Object.keys(objectOf(input)).length > 0 ? JSON.stringify(input) : ""),
        })),
      finish: FINISHES[this.stopReason] ?? "stop",
      counts: {
        input: (fresh ?? 0) + cached + cacheWritten,
        output: count("output_tokens"),
        cached,
        cacheWritten,
      },
      hostData: layout.some(({ type }) => type !== "text" && type !== "tool_use")
        ? { blocks: layout }
        : undefined,
    };
  }

  private start(index: unknown, block: Json): void {
    this.blocks.set(index, block);
    this.show(block);
  }

  private extend(index: unknown, delta: Json): void {
    const block = this.blocks.get(index);
    if (!block) return;
    for (const field of STREAMED_FIELDS) {
      if (typeof delta[field] === "string") block[field] = textOf(block[field]) + delta[field];
    }
    this.show(delta);
  }

  private show({ text, thinking }: Json): void {
    this.sink.progress();
    this.sink.delta("reasoning", textOf(thinking));
    this.sink.delta("text", textOf(text));
  }
}
