import { messageOf } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import type { ModelSettings } from "../../config/model-schema.ts";
import type { ToolCall, Usage } from "../../contract/messages.ts";
import { newCallId } from "../protocols/call-ids.ts";
import type { Ask, Counts, Draft, RawCall } from "../protocols/types.ts";
import type { ChatRequest, Reply } from "../types.ts";
import type { Display } from "./reply-stream.ts";

/** `cut` says that the reply ended at the output limit inside this call. */
function toolCall({ name, arguments: json }: RawCall, cut: boolean): ToolCall {
  const call = { id: newCallId(), name, arguments: {} };
  try {
    const parsed: unknown = json.trim() || cut ? JSON.parse(json) : {};
    // Some servers encode the arguments twice.
    const input = typeof parsed === "string" ? parseJson(parsed) : (parsed ?? {});
    if (isObject(input)) return { ...call, arguments: input };
    return { ...call, error: `The arguments must be a JSON object, not ${json.slice(0, 200)}` };
  } catch (error) {
    if (cut)
      return {
        ...call,
        error: "The call was cut off at the output limit. Do the work in smaller calls.",
      };
    return {
      ...call,
      error: `The arguments are not valid JSON (${messageOf(error)}). They began: ${json.slice(0, 200)}`,
    };
  }
}

/** The characters of a prompt's text, images aside. */
export function promptChars({ system, tools, messages }: ChatRequest): number {
  const ofMessages = messages.map(
    ({ text, tool_calls }) => text.length + (tool_calls ? JSON.stringify(tool_calls).length : 0),
  );
  return ofMessages.reduce(
    (sum, length) => sum + length,
    system.length + JSON.stringify(tools).length,
  );
}

function costOf(
  usage: Usage,
  { cacheWritten = 0, cost }: Counts,
  price: ModelSettings["price"],
): number | undefined {
  if (cost !== undefined || !price) return cost;
  const { input, output, cache_read = input, cache_write = input } = price;
  const fresh = Math.max(0, usage.input_tokens - usage.cached_tokens - cacheWritten);
  return (
    (fresh * input +
      usage.cached_tokens * cache_read +
      cacheWritten * cache_write +
      usage.output_tokens * output) /
    1e6
  );
}

function usageOf(
  { counts, text, reasoning, calls }: Draft,
  { request, target }: Ask,
  charsPerToken: number,
): Usage {
  const written = calls.reduce(
    (sum, call) => sum + call.arguments.length,
    text.length + reasoning.length,
  );
  const usage = {
    input_tokens: counts.input || Math.ceil(promptChars(request) / charsPerToken),
    output_tokens: counts.output || Math.ceil(written / charsPerToken),
    cached_tokens: counts.cached ?? 0,
  };
  const cost = costOf(usage, counts, target.settings.price);
  return cost === undefined ? usage : { ...usage, cost };
}

export function replyOf(draft: Draft, ask: Ask, display: Display, charsPerToken: number): Reply {
  const { text, reasoning, calls, finish, hostData } = draft;
  const now = performance.now();
  const since = (time: number): number => Math.round(time - display.startedAt);
  const cutAt = finish === "length" ? calls.length - 1 : -1;
  const message = {
    text,
    ...(reasoning && { reasoning }),
    ...(calls.length > 0 && {
      tool_calls: calls.map((call, index) => toolCall(call, index === cutAt)),
    }),
    model: ask.target.id,
    usage: usageOf(draft, ask, charsPerToken),
    timing: { first_token_ms: since(display.firstTokenAt ?? now), total_ms: since(now) },
    ...(hostData && { host_data: hostData }),
  };
  return { message, finish };
}
