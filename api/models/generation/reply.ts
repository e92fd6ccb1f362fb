import { messageOf } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import type { ToolCall, Usage } from "../../contract/messages.ts";
import { computeCost } from "../price.ts";
import { newCallId } from "../protocols/call-ids.ts";
import type { RawReply, RawToolCall, RequestContext } from "../protocols/types.ts";
import type { ChatRequest, Reply } from "../types.ts";

/** How much of a call's broken arguments is quoted back to the model. */
const QUOTED_CHARS = 200;
const MAX_MODEL_NAME_CHARS = 300;

/** Turns a host's reply into the message that the session stores. */
export function createReply(
  raw: RawReply,
  context: RequestContext,
  timing: Reply["message"]["timing"],
  charsPerToken: number,
): Reply {
  const { text, reasoning, calls, finish, hostData } = raw;
  const servedModel = raw.model?.slice(0, MAX_MODEL_NAME_CHARS);
  const cutIndex = finish === "length" ? calls.length - 1 : -1;
  const toolCalls = calls.map((call, index) => parseToolCall(call, index === cutIndex));

  const message = {
    text,
    ...(reasoning && { reasoning }),
    ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
    model: context.target.id,
    ...(servedModel && servedModel !== context.target.name && { served_model: servedModel }),
    usage: getUsage(raw, context, charsPerToken),
    timing,
    ...(hostData && { host_data: hostData }),
  };
  return { message, finish };
}

/** Counts the characters of a prompt, images aside. */
export function countPromptChars({ system, tools, messages }: ChatRequest): number {
  let chars = system.length + JSON.stringify(tools).length;
  for (const { text, tool_calls: calls } of messages) {
    chars += text.length;
    if (calls) chars += JSON.stringify(calls).length;
  }
  return chars;
}

/** Estimates a prompt's tokens from its length, for a host that gives no count to trust. */
export function estimatePromptTokens(request: ChatRequest, charsPerToken: number): number {
  return Math.ceil(countPromptChars(request) / charsPerToken);
}

/**
 * A call whose arguments cannot be used gets an `error` for the model to read. `isCut` says that
 * the reply reached the output limit inside this call.
 */
function parseToolCall({ name, arguments: json }: RawToolCall, isCut: boolean): ToolCall {
  const call = { id: newCallId(), name, arguments: {} };
  if (!json.trim() && !isCut) return call;

  const quoted = json.slice(0, QUOTED_CHARS);
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch (cause) {
    const error = isCut
      ? "The call was cut off at the output limit. Do the work in smaller calls."
      : `The arguments are not valid JSON (${messageOf(cause)}). They began: ${quoted}`;
    return { ...call, error };
  }

  // Some servers encode the arguments twice.
  const input = typeof parsed === "string" ? parseJson(parsed) : (parsed ?? {});
  if (isObject(input)) return { ...call, arguments: input };
  return { ...call, error: `The arguments must be a JSON object, not ${quoted}` };
}

/** The host's own figures win. Those that it left out are estimated. */
function getUsage(
  raw: RawReply,
  { request, target }: RequestContext,
  charsPerToken: number,
): Usage {
  const { counts } = raw;
  const callChars = raw.calls.reduce((sum, call) => sum + call.arguments.length, 0);
  const outputChars = raw.text.length + raw.reasoning.length + callChars;
  const usage = {
    input_tokens: counts.input || estimatePromptTokens(request, charsPerToken),
    output_tokens: counts.output || Math.ceil(outputChars / charsPerToken),
    cached_tokens: counts.cached ?? 0,
  };

  const { price } = target.settings;
  const cost = counts.cost ?? (price && computeCost(price, usage, counts.cacheWritten));
  return cost === undefined ? usage : { ...usage, cost };
}
