import {
  countOf,
  isObject,
  type Json,
  objectOf,
  objectsOf,
  parseJson,
  textOf,
} from "../../base/json.ts";
import { HostError } from "../errors.ts";
import type { Reply } from "../types.ts";
import { ContentPreview, splitThought } from "./inline-reasoning.ts";
import { getCallMarkers, recoverCalls } from "./text-calls.ts";
import type {
  RawReply,
  RawToolCall,
  ReplyListener,
  ReplyReader,
  RequestContext,
  TokenCounts,
} from "./types.ts";

const FINISH_REASONS: Readonly<Record<string, Reply["finish"]>> = {
  length: "length",
  model_length: "length",
  content_filter: "refusal",
};

/** Finish reasons that mean a failure, although no error object comes with them. */
const FAILURE_REASONS = ["error", "abort", "insufficient_system_resource"];

/** For each type of OpenRouter's reasoning blocks, the field that is streamed in pieces. */
const STREAMED_DETAIL_FIELDS: Readonly<Record<string, string>> = {
  "reasoning.text": "text",
  "reasoning.summary": "summary",
};

/** A tool call or a fragment of one, with the index that the stream gave it. */
interface StreamedCall extends RawToolCall {
  index: unknown;
  /** Where Gemini puts the signature that it wants back with the call. */
  extraContent?: Json;
}

/** Reads a Chat Completions stream, as any of the servers that imitate it sends one. */
export class OpenAiReader implements ReplyReader {
  finished = false;
  private content = "";
  private reasoning = "";
  /** The field in which the reasoning came, and so in which it is sent back. */
  private reasoningField = "";
  private finish: Reply["finish"] = "stop";
  private counts: TokenCounts = {};
  private model = "";
  private isOllama = false;
  /** Whether the reasoning came among the content's parts, as Mistral sends it. */
  private hasThinkingParts = false;
  private readonly reasoningDetails: Json[] = [];
  private readonly calls: StreamedCall[] = [];
  private readonly preview: ContentPreview;

  constructor(
    private readonly context: RequestContext,
    private readonly listener: ReplyListener,
  ) {
    const markers = getCallMarkers(context.target.settings.profile, context.request.tools);
    this.preview = new ContentPreview(markers, (channel, text) => listener.onDelta(channel, text));
  }

  read(frame: Json): void {
    this.counts = parseCounts(frame) ?? this.counts;
    this.model = textOf(frame.model) || this.model;
    this.isOllama ||= frame.system_fingerprint === "fp_ollama";

    const [choice] = objectsOf(frame.choices);
    if (!choice) return;

    const reason = textOf(choice.finish_reason);
    if (isObject(choice.error)) throw new HostError({ body: JSON.stringify(choice.error) });
    if (FAILURE_REASONS.includes(reason)) {
      throw new HostError({ code: "CUT", body: `finish_reason ${reason}` });
    }

    const delta = objectOf(choice.delta ?? choice.message);
    this.readReasoning(delta);
    this.readContent(delta);
    this.readCalls(delta);

    const isWholeMessage = choice.delta === undefined && isObject(choice.message);
    this.finished ||= reason !== "" || isWholeMessage;
    this.finish = FINISH_REASONS[reason] ?? this.finish;
  }

  getReply(): RawReply {
    const { target, request } = this.context;
    const { thought, rest } = splitThought(this.content, this.reasoning === "");
    const nativeCalls = this.calls.filter((call) => call.name);
    const { text, calls } =
      nativeCalls.length > 0
        ? { text: rest, calls: nativeCalls }
        : recoverCalls(rest, target.settings.profile, request.tools);

    return {
      text,
      reasoning: this.reasoning + thought,
      calls,
      finish: this.finish,
      counts: this.counts,
      model: this.model,
      hostData: this.getHostData(nativeCalls),
      mayTruncate: this.isOllama,
    };
  }

  private getHostData(nativeCalls: readonly StreamedCall[]): Json | undefined {
    const data: Json = {};
    if (this.reasoningField === "reasoning") data.reasoning_field = this.reasoningField;
    if (this.hasThinkingParts) data.thinking_parts = true;
    if (this.reasoningDetails.length > 0) data.reasoning_details = this.reasoningDetails;

    const detailsNameCalls = this.reasoningDetails.some(
      ({ id }) => id && nativeCalls.some((call) => call.id === id),
    );
    if (detailsNameCalls) data.call_ids = nativeCalls.map((call) => call.id);

    if (nativeCalls.some((call) => call.extraContent)) {
      data.extra_content = nativeCalls.map((call) => call.extraContent ?? null);
    }

    return Object.keys(data).length > 0 ? data : undefined;
  }

  private readReasoning(delta: Json): void {
    for (const fragment of objectsOf(delta.reasoning_details)) {
      this.listener.onOutput("");
      addReasoningDetail(this.reasoningDetails, fragment);
    }

    const inParts = getThinkingText(delta.content);
    this.hasThinkingParts ||= inParts !== "";

    const reasoning = textOf(delta.reasoning_content) || textOf(delta.reasoning) || inParts;
    if (!reasoning) return;

    // A vLLM that sends both names reads only the newer one.
    this.reasoningField ||= textOf(delta.reasoning) ? "reasoning" : "reasoning_content";
    this.reasoning += reasoning;
    this.listener.onOutput(reasoning);
    this.listener.onDelta("reasoning", reasoning);
  }

  private readContent(delta: Json): void {
    const refusal = textOf(delta.refusal);
    if (refusal) this.finish = "refusal";

    const text = getContentText(delta.content) + refusal;
    if (!text) return;

    this.listener.onOutput(text);
    this.content += text;
    this.preview.push(text);
  }

  private readCalls(delta: Json): void {
    const namedInFrame = new Set<StreamedCall>();

    for (const fragment of objectsOf(delta.tool_calls).map(parseCallFragment)) {
      this.listener.onOutput(fragment.name + fragment.arguments);

      let call = this.findOpenCall(fragment, namedInFrame);
      if (call) {
        call.name ||= fragment.name;
        call.id ||= fragment.id;
        call.extraContent ??= fragment.extraContent;
        call.arguments += fragment.arguments;
      } else {
        call = fragment;
        this.calls.push(call);
      }

      if (fragment.name) namedInFrame.add(call);
    }
  }

  /** Returns the call that a fragment continues, or undefined when it starts a new one. */
  private findOpenCall(
    fragment: StreamedCall,
    namedInFrame: ReadonlySet<StreamedCall>,
  ): StreamedCall | undefined {
    const { id, name, index } = fragment;
    const atIndex = this.calls.filter((call) => index === undefined || call.index === index);
    const call = atIndex.findLast((each) => id && each.id === id) ?? atIndex.at(-1);
    if (!call?.name || !name) return call;

    // Ollama gives every call index 0, and some servers give no ids. So a fragment with a name
    // can start a new call at an index that is in use.
    if (id && id !== call.id) return undefined;
    if (name !== call.name || namedInFrame.has(call)) return undefined;

    const startsOver = fragment.arguments.trimStart().startsWith("{") && isWhole(call.arguments);
    return startsOver ? undefined : call;
  }
}

function isWhole(json: string): boolean {
  return json.trimEnd().endsWith("}") && parseJson(json) !== undefined;
}

/** Content is a string, or a list of parts. */
function getContentText(content: unknown): string {
  if (!Array.isArray(content)) return textOf(content);
  return objectsOf(content)
    .map((part) => textOf(part.text))
    .join("");
}

function getThinkingText(content: unknown): string {
  return objectsOf(content)
    .map((part) => getContentText(part.thinking))
    .join("");
}

function parseCallFragment(fragment: Json): StreamedCall {
  const called = objectOf(fragment.function);
  const input = called.arguments ?? "";
  return {
    index: fragment.index ?? undefined,
    id: textOf(fragment.id),
    name: textOf(called.name),
    arguments: typeof input === "string" ? input : JSON.stringify(input),
    extraContent: isObject(fragment.extra_content) ? fragment.extra_content : undefined,
  };
}

/**
 * OpenRouter streams one reasoning block in fragments, whose `index` cannot be trusted, and wants
 * the block back whole.
 */
function addReasoningDetail(details: Json[], fragment: Json): void {
  const last = details.at(-1);
  const streamedField = STREAMED_DETAIL_FIELDS[textOf(fragment.type)];
  if (!streamedField || !last || last.type !== fragment.type || last.signature) {
    details.push({ ...fragment });
    return;
  }

  for (const [name, value] of Object.entries(fragment)) {
    if (name === streamedField) last[name] = textOf(last[name]) + textOf(value);
    else if (value) last[name] = value;
    else last[name] ??= value;
  }
}

function parseCounts({ usage, timings }: Json): TokenCounts | undefined {
  if (!isObject(usage)) return undefined;

  const details = objectOf(usage.prompt_tokens_details);
  const cached =
    details.cached_tokens ?? usage.prompt_cache_hit_tokens ?? objectOf(timings).cache_n;
  return {
    input: countOf(usage.prompt_tokens),
    output: countOf(usage.completion_tokens),
    cached: countOf(cached),
    cacheWritten: countOf(details.cache_write_tokens),
    cost: typeof usage.cost === "number" ? usage.cost : undefined,
  };
}
