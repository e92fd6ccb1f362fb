import { type Json, objectsOf, wellFormedJson } from "../../base/json.ts";
import { portableId, portableName } from "./call-ids.ts";
import { type Entry, imageIds, planHistory, textWithPlaceholders } from "./history.ts";
import { bodyWith, cachedBytes, itemBytes } from "./json-body.ts";
import { inLayout } from "./layout.ts";
import { capOf, dataUrl, formsLeft, schemaOf, toolBytes, withSampling } from "./request-fields.ts";
import type { Ask, Prepared } from "./types.ts";

const LEAST_CAP = 16;

function thinkingForms({ level }: Ask): Json[] {
  if (level === "default") return [];
  // Some models always reason, and some accounts get no summaries.
  if (level === "off") return [{ reasoning: { effort: "none" } }, { reasoning: { effort: "low" } }];
  return [{ reasoning: { effort: level, summary: "auto" } }, { reasoning: { effort: level } }];
}

function assistantItems({ message: { text, tool_calls = [], host_data }, signed }: Entry): Json[] {
  const calls = tool_calls.map((call) => ({
    type: "function_call",
    call_id: portableId(call.id),
    name: portableName(call.name),
    arguments: wellFormedJson(call.arguments),
  }));
  return inLayout(signed ? objectsOf(host_data?.items) : [], text, calls, (part, { phase }) => ({
    type: "message",
    role: "assistant",
    content: part.replace(/^\n\n/, ""),
    phase,
  }));
}

function itemsOf(entry: Entry, ask: Ask): Json[] {
  const { role, tool_call_id: id = "" } = entry.message;
  if (role === "assistant") return assistantItems(entry);
  const text = textWithPlaceholders(entry);
  const images = entry.shown.map((image) => ({
    type: "input_image",
    image_url: dataUrl(image, ask),
    detail: "auto",
  }));
  const content =
    images.length > 0 ? [...(text ? [{ type: "input_text", text }] : []), ...images] : text;
  if (role === "tool")
    return [{ type: "function_call_output", call_id: portableId(id), output: content }];
  return [{ type: "message", role: "user", content }];
}

/** A request to OpenAI's Responses API. It holds the whole history, and asks the host to store nothing. */
export function prepareResponses(ask: Ask): Prepared {
  const { host, target, request, encoded } = ask;
  const entries = planHistory(ask);
  const input = entries.map((entry) => {
    const { message, signed } = entry;
    const items = (): Json[] => itemsOf(entry, ask);
    if (message.images?.length) return itemBytes(items());
    return cachedBytes(encoded, message, signed ? "responses signed" : "responses", items);
  });
  const forms = formsLeft(thinkingForms(ask), ask);
  const cap = capOf(ask.cap, ask);
  const fields = withSampling(
    {
      model: target.name,
      stream: true,
      store: false,
      max_output_tokens: cap && Math.max(cap, LEAST_CAP),
      temperature: request.temperature,
      ...forms[0],
    },
    ask,
  );
  const tools = toolBytes(ask, "responses", () =>
    request.tools.map((tool) => ({
      type: "function",
      name: tool.name,
      description: tool.description,
      parameters: schemaOf(tool, ask),
      // A strict schema has no optional arguments.
      strict: false,
    })),
  );
  const head = { ...fields, instructions: request.system || undefined };
  return {
    url: `${host.base}/responses`,
    body: bodyWith(head, tools, input, "input"),
    fields,
    images: imageIds(entries),
    signed: entries.some(({ signed, message }) => signed && message.host_data?.items !== undefined),
    thinkingForms: forms.length,
  };
}
