import { type Json, objectOf, textOf, wellFormedJson } from "../../base/json.ts";
import type { Image } from "../../contract/messages.ts";
import { portableId, portableName } from "./call-ids.ts";
import { type Entry, filler, imageIds, planHistory, textWithPlaceholders } from "./history.ts";
import { bodyWith, cachedBytes, itemBytes } from "./json-body.ts";
import { capOf, dataUrl, formsLeft, schemaOf, toolBytes, withSampling } from "./request-fields.ts";
import type { Ask, Prepared } from "./types.ts";

function thinkingForms({ level, host }: Ask): Json[] {
  if (level === "default") return [];
  const effort = { reasoning_effort: level === "off" ? "none" : level };
  const toggle = { chat_template_kwargs: { enable_thinking: level !== "off" } };
  return level === "off" || host.api === "llama_cpp"
    ? [{ ...effort, ...toggle }, effort, toggle]
    : [effort];
}

function imageParts(images: readonly Image[], ask: Ask): Json[] {
  return images.map((image) => ({ type: "image_url", image_url: { url: dataUrl(image, ask) } }));
}

/** OpenRouter's signed reasoning names calls by the host's ids, so those go back with it. */
function wireId(id: string, { message, signed }: Entry): string {
  const index = signed ? (message.tool_calls?.findIndex((call) => call.id === id) ?? -1) : -1;
  const theirs = message.host_data?.call_ids;
  return (Array.isArray(theirs) && textOf(theirs[index])) || portableId(id);
}

function assistantMessage(entry: Entry, { quirks }: Ask): Json {
  const { text, reasoning, tool_calls: calls, host_data: data } = entry.message;
  const wire: Json = { role: "assistant", content: text };
  if (entry.reasoning && reasoning)
    wire[textOf(objectOf(data).reasoning_field) || "reasoning_content"] = reasoning;
  // DeepSeek and Kimi take an empty string for a missing field.
  if (quirks.reasoningAlways) wire.reasoning_content = (entry.reasoning && reasoning) || " ";
  if (entry.signed) wire.reasoning_details = data?.reasoning_details;
  if (calls?.length) {
    wire.tool_calls = calls.map((call) => ({
      id: wireId(call.id, entry),
      type: "function",
      function: { name: portableName(call.name), arguments: wellFormedJson(call.arguments) },
    }));
  }
  return wire;
}

function wireMessage(entry: Entry, caller: Entry, ask: Ask): Json {
  const { role, tool_call_id: id = "" } = entry.message;
  if (role === "assistant") return assistantMessage(entry, ask);
  const text = textWithPlaceholders(entry);
  if (role === "tool") return { role, tool_call_id: wireId(id, caller), content: text };
  if (entry.shown.length === 0) return { role: "user", content: text };
  return {
    role: "user",
    content: [...(text ? [{ type: "text", text }] : []), ...imageParts(entry.shown, ask)],
  };
}

/** A tool message cannot hold images: they follow a step's last result as a user message. */
function withToolImages(entries: readonly Entry[]): Entry[] {
  let images: Image[] = [];
  return entries.flatMap((entry, index) => {
    if (entry.message.role !== "tool") return entry;
    images.push(...entry.shown);
    if (images.length === 0 || entries[index + 1]?.message.role === "tool") return entry;
    const shown = images;
    images = [];
    const text = `Images from the tool results above: ${shown.map((image) => image.name).join(", ")}`;
    return [entry, { ...filler("user"), message: { id: "", role: "user", text }, shown }];
  });
}

function alternating(entries: readonly Entry[]): Entry[] {
  return entries.flatMap((entry, index) => {
    const before = entries[index - 1]?.message.role ?? "assistant";
    return entry.message.role === "user" && before !== "assistant"
      ? [filler("assistant"), entry]
      : entry;
  });
}

function cacheMarked(message: Json): Json {
  const parts = Array.isArray(message.content)
    ? message.content
    : [{ type: "text", text: message.content }];
  return {
    ...message,
    content: [...parts.slice(0, -1), { ...parts.at(-1), cache_control: { type: "ephemeral" } }],
  };
}

export function prepareOpenAi(ask: Ask): Prepared {
  const { host, target, request, quirks, encoded } = ask;
  const planned = planHistory(ask);
  const images = imageIds(planned);
  const complete = images.length > 0 ? withToolImages(planned) : planned;
  const entries = quirks.alternate ? alternating(complete) : complete;
  // Claude caches only what is marked, behind a gateway too.
  const marks = host.remote && /claude/i.test(target.name);

  let caller = filler("assistant");
  const messages = entries.map((entry, index) => {
    if (entry.message.role === "assistant") caller = entry;
    if (marks && index === entries.length - 1)
      return itemBytes([cacheMarked(wireMessage(entry, caller, ask))]);
    if (entry.message.images?.length) return itemBytes([wireMessage(entry, caller, ask)]);
    const variant = `openai ${entry.reasoning} ${caller.signed} ${quirks.reasoningAlways}`;
    return cachedBytes(encoded, entry.message, variant, () => [wireMessage(entry, caller, ask)]);
  });
  if (request.system) {
    const system = { role: "system", content: request.system };
    messages.unshift(itemBytes([marks ? cacheMarked(system) : system]));
  }

  const forms = formsLeft(thinkingForms(ask), ask);
  const fields = withSampling(
    {
      model: target.name,
      stream: true,
      stream_options: { include_usage: true },
      [quirks.capField ?? "max_tokens"]: capOf(ask.cap, ask),
      temperature: request.temperature,
      ...forms[0],
    },
    ask,
  );
  const tools = toolBytes(ask, "openai", () =>
    request.tools.map((tool) => ({
      type: "function",
      function: { name: tool.name, description: tool.description, parameters: schemaOf(tool, ask) },
    })),
  );
  return {
    url: `${host.base}/chat/completions`,
    body: bodyWith(fields, tools, messages),
    fields,
    images,
    signed: entries.some(
      ({ signed, message }) => signed && message.host_data?.reasoning_details !== undefined,
    ),
    thinkingForms: forms.length,
  };
}
