import { countOf, type Json, objectOf, objectsOf, textOf } from "../../base/json.ts";
import { HostFault } from "../host-fault.ts";
import type { Channel, Reply } from "../types.ts";
import type { Draft, ReplyReader, Sink } from "./types.ts";

const CHANNELS: Readonly<Record<string, Channel>> = {
  "response.output_text.delta": "text",
  "response.refusal.delta": "text",
  "response.reasoning_summary_text.delta": "reasoning",
  "response.reasoning_text.delta": "reasoning",
};
const ENDS = ["completed", "incomplete"];
/** Between two messages of one reply, and between two parts of its reasoning. */
const GAP = "\n\n";

const wordsOf = (parts: unknown): string[] =>
  objectsOf(parts).map(({ text, refusal }) => textOf(text ?? refusal));

/** The reply's text, and what goes back with it. Ids stay behind: they name items that the host has not stored. */
function textAndLayout(items: readonly Json[]): { text: string; layout: Json[] } {
  let text = "";
  const layout = items.flatMap(({ type, content, phase, summary, encrypted_content }): Json[] => {
    if (type === "function_call") return [{ type: "tool_use" }];
    if (type === "reasoning")
      return encrypted_content ? [{ type, summary: summary ?? [], encrypted_content }] : [];
    const words = type === "message" ? wordsOf(content).join("") : "";
    if (!words) return [];
    const part = text ? GAP + words : words;
    text += part;
    return [{ type: "text", length: part.length, ...(textOf(phase) && { phase }) }];
  });
  return { text, layout };
}

function finishOf({ status, incomplete_details }: Json, items: readonly Json[]): Reply["finish"] {
  const refused = items.some(({ content }) =>
    objectsOf(content).some(({ type }) => type === "refusal"),
  );
  if (refused || objectOf(incomplete_details).reason === "content_filter") return "refusal";
  return status === "incomplete" ? "length" : "stop";
}

/** Reads a stream of OpenAI's Responses API. Deltas are only shown: the finished items make the reply. */
export class ResponsesReader implements ReplyReader {
  private readonly items: Json[] = [];
  private readonly lastPart = new Map<Channel, string>();
  private response: Json = {};

  constructor(private readonly sink: Sink) {}

  get finished(): boolean {
    return ENDS.includes(textOf(this.response.status));
  }

  read(frame: Json): void {
    const type = textOf(frame.type);
    if (type === "error") throw new HostFault({ body: JSON.stringify(frame) });
    if (type === "response.output_item.added") this.sink.progress();
    if (type === "response.output_item.done") this.items.push(objectOf(frame.item));
    const channel = CHANNELS[type];
    if (channel) this.show(channel, frame);
    const response = objectOf(frame.object === "response" ? frame : frame.response);
    if (response.status === "failed")
      throw new HostFault({ body: JSON.stringify(objectOf(response.error)) });
    if (response.status) this.response = response;
  }

  draft(): Draft {
    const output = objectsOf(this.response.output);
    // An item that was cut off may be in the closing list alone.
    const items = output.length > this.items.length ? output : this.items;
    const ofType = (wanted: string): Json[] => items.filter(({ type }) => type === wanted);
    const { text, layout } = textAndLayout(items);
    const usage = objectOf(this.response.usage);
    const details = objectOf(usage.input_tokens_details);
    return {
      text,
      reasoning: ofType("reasoning")
        .flatMap(({ summary, content }) => [...wordsOf(summary), ...wordsOf(content)])
        .filter(Boolean)
        .join(GAP),
      calls: ofType("function_call").map((call) => ({
        name: textOf(call.name),
        arguments: textOf(call.arguments),
      })),
      finish: finishOf(this.response, items),
      counts: {
        input: countOf(usage.input_tokens),
        output: countOf(usage.output_tokens),
        cached: countOf(details.cached_tokens),
        cacheWritten: countOf(details.cache_write_tokens),
      },
      // Kept even with no reasoning in it: it tells a new worker which API the conversation is on.
      hostData: { items: layout },
    };
  }

  private show(channel: Channel, { delta, item_id, summary_index }: Json): void {
    if (!textOf(delta)) return;
    const part = `${item_id} ${summary_index}`;
    const gap = (this.lastPart.get(channel) ?? part) === part ? "" : GAP;
    this.lastPart.set(channel, part);
    this.sink.delta(channel, gap + textOf(delta));
  }
}
