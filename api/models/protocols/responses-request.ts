import { type Json, objectsOf, wellFormedJson } from "../../base/json.ts";
import { toPortableId, toPortableName } from "./call-ids.ts";
import {
  type HistoryEntry,
  listImageIds,
  planHistory,
  restoreLayout,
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

/** The API refuses a lower output limit. */
const MIN_MAX_TOKENS = 16;

/** Writes a request to OpenAI's Responses API. It holds the whole history: nothing is stored. */
export function prepareResponsesRequest(context: RequestContext): PreparedRequest {
  const { host, target, request } = context;
  const entries = planHistory(context);
  const input = entries.map((entry) => encodeEntry(entry, context));

  const thinkingForms = dropRefusedForms(getThinkingForms(context), context);
  const maxTokens = clampMaxTokens(context.maxTokens, context);
  const ownFields = {
    model: target.name,
    stream: true,
    store: false,
    max_output_tokens: maxTokens && Math.max(maxTokens, MIN_MAX_TOKENS),
    temperature: request.temperature,
    ...thinkingForms[0],
  };
  const fields = applySampling(ownFields, context);

  const instructions = request.system || undefined;
  const tools = encodeTools(context, "responses", () => formatTools(context));

  return {
    url: `${host.base}/responses`,
    body: encodeBody({ ...fields, instructions }, tools, input, "input"),
    fields,
    imageIds: listImageIds(entries),
    hasSignedThinking: entries.some(
      ({ signed, message }) => signed && message.host_data?.items !== undefined,
    ),
    thinkingFormsLeft: thinkingForms.length,
  };
}

function getThinkingForms({ level }: RequestContext): Json[] {
  if (level === "default") return [];

  // Some models always reason, and some accounts get no summaries.
  if (level === "off") return [{ reasoning: { effort: "none" } }, { reasoning: { effort: "low" } }];
  return [{ reasoning: { effort: level, summary: "auto" } }, { reasoning: { effort: level } }];
}

function formatTools(context: RequestContext): Json[] {
  return context.request.tools.map((tool) => ({
    type: "function",
    name: tool.name,
    description: tool.description,
    parameters: getToolSchema(tool, context),
    // A strict schema has no optional arguments.
    strict: false,
  }));
}

function encodeEntry(entry: HistoryEntry, context: RequestContext): Buffer {
  const format = (): Json[] => formatItems(entry, context);
  if (entry.message.images?.length) return encodeItems(format());

  const variant = entry.signed ? "responses signed" : "responses";
  return encodeCached(context.encodingCache, entry.message, variant, format);
}

function formatItems(entry: HistoryEntry, context: RequestContext): Json[] {
  const { role, tool_call_id: id = "" } = entry.message;
  if (role === "assistant") return formatAssistantItems(entry);

  const content = formatContent(entry, context);
  if (role === "tool") {
    return [{ type: "function_call_output", call_id: toPortableId(id), output: content }];
  }
  return [{ type: "message", role: "user", content }];
}

function formatContent(entry: HistoryEntry, context: RequestContext): string | Json[] {
  const text = textWithPlaceholders(entry);
  if (entry.shown.length === 0) return text;

  const images = entry.shown.map((image) => ({
    type: "input_image",
    image_url: readDataUrl(image, context),
    detail: "auto",
  }));
  return text ? [{ type: "input_text", text }, ...images] : images;
}

function formatAssistantItems({ message, signed }: HistoryEntry): Json[] {
  const layout = signed ? objectsOf(message.host_data?.items) : [];
  const calls = (message.tool_calls ?? []).map((call) => ({
    type: "function_call",
    call_id: toPortableId(call.id),
    name: toPortableName(call.name),
    arguments: wellFormedJson(call.arguments),
  }));

  return restoreLayout(layout, message.text, calls, (text, { phase }) => ({
    type: "message",
    role: "assistant",
    // The reader put this separator between two messages.
    content: text.replace(/^\n\n/, ""),
    phase,
  }));
}
