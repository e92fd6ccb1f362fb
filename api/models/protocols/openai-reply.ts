import {
  countOf,
  isObject,
  type Json,
  objectOf,
  objectsOf,
  parseJson,
  textOf,
} from "../../base/json.ts";
import { HostFault } from "../host-fault.ts";
import type { Reply } from "../types.ts";
import { ContentStream, splitThought } from "./inline-reasoning.ts";
import { callStyles, recoverCalls } from "./text-calls.ts";
import type { Ask, Counts, Draft, RawCall, ReplyReader, Sink } from "./types.ts";

const FINISHES: Readonly<Record<string, Reply["finish"]>> = {
  length: "length",
  content_filter: "refusal",
};
/** Ends that are a failure, with no error object beside them. */
const BROKEN_OFF = ["error", "abort", "insufficient_system_resource"];
const GROWING_FIELD: Readonly<Record<string, string>> = {
  "reasoning.text": "text",
  "reasoning.summary": "summary",
};

/** OpenRouter streams one block in fragments, whose `index` cannot be trusted; the host wants the block back whole. */
function addDetail(details: Json[], fragment: Json): void {
  const last = details.at(-1);
  const field = GROWING_FIELD[textOf(fragment.type)];
  if (!field || !last || last.type !== fragment.type || last.signature) {
    details.push({ ...fragment });
    return;
  }
  for (const [name, value] of Object.entries(fragment)) {
    last[name] =
      name === field ? textOf(last[name]) + textOf(value) : value || (last[name] ?? value);
  }
}

function countsIn({ usage, timings }: Json): Counts | undefined {
  if (!isObject(usage)) return undefined;
  const details = objectOf(usage.prompt_tokens_details);
  return {
    input: countOf(usage.prompt_tokens),
    output: countOf(usage.completion_tokens),
    cached: countOf(
      details.cached_tokens ?? usage.prompt_cache_hit_tokens ?? objectOf(timings).cache_n,
    ),
    cacheWritten: countOf(details.cache_write_tokens),
    cost: typeof usage.cost === "number" ? usage.cost : undefined,
  };
}

/** Reads a Chat Completions stream, as any of the servers that imitate it sends one. */
export class OpenAiReader implements ReplyReader {
  finished = false;
  private content = "";
  private reasoning = "";
  private reasoningField = "";
  private finish: Reply["finish"] = "stop";
  private counts: Counts = {};
  private ollama = false;
  private readonly details: Json[] = [];
  private readonly calls: (RawCall & { index: unknown })[] = [];
  private readonly stream: ContentStream;

  constructor(
    private readonly ask: Ask,
    private readonly sink: Sink,
  ) {
    const markers = callStyles(ask.target.settings.profile, ask.request.tools).flatMap(
      (style) => style.markers,
    );
    this.stream = new ContentStream(markers, sink.delta);
  }

  read(frame: Json): void {
    this.counts = countsIn(frame) ?? this.counts;
    this.ollama ||= frame.system_fingerprint === "fp_ollama";
    const [choice] = objectsOf(frame.choices);
    if (!choice) return;
    const reason = textOf(choice.finish_reason);
    if (isObject(choice.error)) throw new HostFault({ body: JSON.stringify(choice.error) });
    if (BROKEN_OFF.includes(reason))
      throw new HostFault({ code: "CUT", body: `finish_reason ${reason}` });
    this.readDelta(objectOf(choice.delta ?? choice.message));
    this.finished ||= reason !== "" || (choice.delta === undefined && isObject(choice.message));
    this.finish = FINISHES[reason] ?? this.finish;
  }

  draft(): Draft {
    const { thought, rest } = splitThought(this.content, this.reasoning === "");
    const native = this.calls.filter((call) => call.name);
    const { settings } = this.ask.target;
    const { text, calls } =
      native.length > 0
        ? { text: rest, calls: native }
        : recoverCalls(rest, settings.profile, this.ask.request.tools);
    const hostData = {
      ...(this.reasoningField === "reasoning" && { reasoning_field: this.reasoningField }),
      ...(this.details.length > 0 && { reasoning_details: this.details }),
      ...(this.details.some(({ id }) => id && native.some((call) => call.id === id)) && {
        call_ids: native.map((call) => call.id),
      }),
    };
    return {
      text,
      reasoning: this.reasoning + thought,
      calls,
      finish: this.finish,
      counts: this.counts,
      hostData: Object.keys(hostData).length > 0 ? hostData : undefined,
      mayTruncate: this.ollama,
    };
  }

  private readDelta(delta: Json): void {
    const field = textOf(delta.reasoning_content) ? "reasoning_content" : "reasoning";
    const reasoning = textOf(delta[field]);
    if (reasoning) {
      // A vLLM that sends both names reads only the newer one.
      this.reasoningField ||= textOf(delta.reasoning) ? "reasoning" : field;
      this.reasoning += reasoning;
      this.sink.delta("reasoning", reasoning);
    }
    const parts = Array.isArray(delta.content)
      ? objectsOf(delta.content).map((part) => part.text)
      : [delta.content];
    const text = parts.map(textOf).join("") + textOf(delta.refusal);
    if (textOf(delta.refusal)) this.finish = "refusal";
    if (text) {
      this.sink.progress();
      this.content += text;
      this.stream.push(text);
    }
    for (const fragment of objectsOf(delta.reasoning_details)) addDetail(this.details, fragment);
    const seen = new Set<RawCall>();
    for (const fragment of objectsOf(delta.tool_calls)) this.readCall(fragment, seen);
  }

  /** `seen` holds the calls that this frame has touched already. */
  private readCall(fragment: Json, seen: Set<RawCall>): void {
    this.sink.progress();
    const { name: given, arguments: input } = objectOf(fragment.function);
    const [id, name, index] = [textOf(fragment.id), textOf(given), fragment.index ?? undefined];
    const piece =
      typeof input === "string" || input === undefined || input === null
        ? textOf(input)
        : JSON.stringify(input);
    const atIndex = this.calls.filter((call) => index === undefined || call.index === index);
    let call = atIndex.findLast((each) => id && each.id === id) ?? atIndex.at(-1);
    // Ollama gives every call index 0, and some servers give no ids, so a name can start a call at a used index.
    const restarts =
      piece.trimStart().startsWith("{") && call !== undefined && isWhole(call.arguments);
    if (
      call?.name &&
      name &&
      ((id && id !== call.id) || name !== call.name || restarts || seen.has(call))
    )
      call = undefined;
    if (!call) {
      call = { index, id, name, arguments: "" };
      this.calls.push(call);
    }
    call.name ||= name;
    call.id ||= id;
    call.arguments += piece;
    if (name) seen.add(call);
  }
}

function isWhole(json: string): boolean {
  return json.trimEnd().endsWith("}") && parseJson(json) !== undefined;
}
