import { isObject, type Json, textOf, wellFormedJson } from "../../base/json.ts";
import type { Image } from "../../contract/messages.ts";
import { toPortableId, toPortableName } from "./call-ids.ts";
import {
  createFiller,
  type HistoryEntry,
  listImageIds,
  planHistory,
  textWithPlaceholders,
} from "./history.ts";
import { encodeBody, encodeCached, encodeItems } from "./json-body.ts";
import {
  applySampling,
  clampMaxTokens,
  dropRefusedForms,
  encodeTools,
  getToolSchema,
  readDataUrl,
} from "./request-fields.ts";
import type { PreparedRequest, RequestContext } from "./types.ts";

const OPENROUTER_ROOT = /^https:\/\/(\w+\.)?openrouter\.ai(\/|$)/;
const GOOGLE_ROOT = /^https:\/\/[\w.-]+\.googleapis\.com(\/|$)/;
/** What Gemini takes in place of a signature, for a call that it did not make itself. */
const NO_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };

/** Writes a request to the Chat Completions API. */
export function prepareOpenAiRequest(context: RequestContext): PreparedRequest {
  const { host, target, request, quirks } = context;

  let entries = planHistory(context);
  const imageIds = listImageIds(entries);
  if (imageIds.length > 0) entries = addToolImageMessages(entries);
  if (quirks.alternateRoles) entries = alternateRoles(entries);

  const thinkingForms = dropRefusedForms(getThinkingForms(context), context);
  const ownFields = {
    model: target.name,
    stream: true,
    stream_options: { include_usage: true },
    [quirks.maxTokensField ?? "max_tokens"]: clampMaxTokens(context.maxTokens, context),
    temperature: request.temperature,
    ...thinkingForms[0],
  };
  const fields = applySampling(ownFields, context);
  const tools = encodeTools(context, "openai", () => formatTools(context));

  return {
    url: `${host.base}/chat/completions`,
    body: encodeBody(fields, tools, encodeMessages(entries, context)),
    fields,
    imageIds,
    hasSignedThinking: entries.some(sendsSignature),
    thinkingFormsLeft: thinkingForms.length,
  };
}

function sendsSignature({ signed, message: { host_data: data } }: HistoryEntry): boolean {
  return signed && (data?.reasoning_details ?? data?.extra_content) !== undefined;
}

function getThinkingForms({ level, host }: RequestContext): Json[] {
  if (level === "default") return [];

  const effort = { reasoning_effort: level === "off" ? "none" : level };
  if (level !== "off" && host.api !== "llama_cpp") return [effort];

  const toggle = { chat_template_kwargs: { enable_thinking: level !== "off" } };
  return [{ ...effort, ...toggle }, effort, toggle];
}

function formatTools(context: RequestContext): Json[] {
  return context.request.tools.map((tool) => ({
    type: "function",
    function: {
      name: tool.name,
      description: tool.description,
      parameters: getToolSchema(tool, context),
    },
  }));
}

/** A tool message cannot hold images, so they follow a step's last result as a user message. */
function addToolImageMessages(entries: readonly HistoryEntry[]): HistoryEntry[] {
  const result: HistoryEntry[] = [];
  let images: Image[] = [];

  for (const [index, entry] of entries.entries()) {
    result.push(entry);
    if (entry.message.role !== "tool") continue;

    images.push(...entry.shown);
    const isLastResult = entries[index + 1]?.message.role !== "tool";
    if (!isLastResult || images.length === 0) continue;

    const names = images.map((image) => image.name).join(", ");
    const text = `Images from the tool results above: ${names}`;
    result.push({
      ...createFiller("user"),
      message: { id: "", role: "user", text },
      shown: images,
    });
    images = [];
  }

  return result;
}

/** Puts an assistant message before each later user message that follows none. */
function alternateRoles(entries: readonly HistoryEntry[]): HistoryEntry[] {
  return entries.flatMap((entry, index) => {
    const previousRole = entries[index - 1]?.message.role ?? "assistant";
    const needsFiller = entry.message.role === "user" && previousRole !== "assistant";
    return needsFiller ? [createFiller("assistant"), entry] : entry;
  });
}

/** Encodes the system prompt and the history. */
function encodeMessages(entries: readonly HistoryEntry[], context: RequestContext): Buffer[] {
  const { request, quirks, encodingCache } = context;
  const needsCacheMarks = takesCacheMarks(context);
  const form = `openai ${quirks.requireReasoning} ${signsEveryCall(context)}`;

  let caller = createFiller("assistant");
  const messages = entries.map((entry, index) => {
    if (entry.message.role === "assistant") caller = entry;
    const format = (): Json => formatMessage(entry, caller, context);

    const isLast = index === entries.length - 1;
    if (needsCacheMarks && isLast) return encodeItems([addCacheMark(format())]);
    if (entry.message.images?.length) return encodeItems([format()]);

    const variant = `${form} ${entry.reasoning} ${caller.signed}`;
    return encodeCached(encodingCache, entry.message, variant, () => [format()]);
  });

  if (request.system) {
    const system = { role: "system", content: request.system };
    messages.unshift(encodeItems([needsCacheMarks ? addCacheMark(system) : system]));
  }
  return messages;
}

/**
 * Some models cache only what is marked. OpenRouter takes marks for any model, and a name there,
 * such as `openrouter/auto`, may not tell which will answer. Other gateways take them for Claude.
 */
function takesCacheMarks({ host, target }: RequestContext): boolean {
  if (host.name === "openrouter" || OPENROUTER_ROOT.test(host.root)) return true;
  return target.name.startsWith("openrouter/") || (host.remote && /claude/i.test(target.name));
}

function signsEveryCall({ host, target, quirks }: RequestContext): boolean {
  return quirks.signEveryCall ?? (GOOGLE_ROOT.test(host.root) && /gemini/i.test(target.name));
}

/** `caller` is the latest assistant message, whose calls a tool message answers. */
function formatMessage(entry: HistoryEntry, caller: HistoryEntry, context: RequestContext): Json {
  const { role, tool_call_id: id = "" } = entry.message;
  if (role === "assistant") return formatAssistantMessage(entry, context);

  const text = textWithPlaceholders(entry);
  if (role === "tool") return { role, tool_call_id: getWireId(id, caller), content: text };
  if (entry.shown.length === 0) return { role: "user", content: text };

  const parts: Json[] = entry.shown.map((image) => ({
    type: "image_url",
    image_url: { url: readDataUrl(image, context) },
  }));
  if (text) parts.unshift({ type: "text", text });
  return { role: "user", content: parts };
}

function formatAssistantMessage(entry: HistoryEntry, context: RequestContext): Json {
  const { quirks } = context;
  const { text, tool_calls: calls, host_data: data } = entry.message;
  const message: Json = { role: "assistant", content: text };

  const reasoning = entry.reasoning ? entry.message.reasoning : undefined;
  if (reasoning && data?.thinking_parts) message.content = formatThinkingParts(reasoning, text);
  else if (reasoning) message[textOf(data?.reasoning_field) || "reasoning_content"] = reasoning;

  // DeepSeek and Kimi take an empty string for a missing field.
  if (quirks.requireReasoning) message.reasoning_content = reasoning || " ";
  if (entry.signed) message.reasoning_details = data?.reasoning_details;

  if (calls?.length) {
    message.tool_calls = calls.map((call, index) => ({
      id: getWireId(call.id, entry),
      type: "function",
      function: { name: toPortableName(call.name), arguments: wellFormedJson(call.arguments) },
      extra_content: getExtraContent(entry, index, context),
    }));
  }
  return message;
}

function formatThinkingParts(reasoning: string, text: string): Json[] {
  const thinking = { type: "thinking", thinking: [{ type: "text", text: reasoning }] };
  return text ? [thinking, { type: "text", text }] : [thinking];
}

/** Gemini signs the first call of each step, and refuses a step that comes back without that. */
function getExtraContent(
  { message, signed }: HistoryEntry,
  index: number,
  context: RequestContext,
): Json | undefined {
  const stored = signed ? message.host_data?.extra_content : undefined;
  const own: unknown = Array.isArray(stored) ? stored[index] : undefined;
  if (isObject(own)) return own;

  return index === 0 && signsEveryCall(context) ? NO_SIGNATURE : undefined;
}

/** OpenRouter's signed reasoning names calls by the host's own ids, so those go back with it. */
function getWireId(id: string, { message, signed }: HistoryEntry): string {
  const hostIds = message.host_data?.call_ids;
  if (!signed || !Array.isArray(hostIds)) return toPortableId(id);

  const index = message.tool_calls?.findIndex((call) => call.id === id) ?? -1;
  return textOf(hostIds[index]) || toPortableId(id);
}

function addCacheMark(message: Json): Json {
  const { content } = message;
  const parts = Array.isArray(content) ? content : [{ type: "text", text: content }];
  const marked = { ...parts.at(-1), cache_control: { type: "ephemeral" } };
  return { ...message, content: [...parts.slice(0, -1), marked] };
}
