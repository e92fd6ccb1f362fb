import { type Json, objectOf, objectsOf } from "../../base/json.ts";
import type { Message } from "../../contract/messages.ts";
import { portableId, portableName } from "./call-ids.ts";
import { type Entry, hasWords, imageIds, planHistory, textWithPlaceholders } from "./history.ts";
import { bodyWith, cachedBytes, itemBytes, joined } from "./json-body.ts";
import { inLayout } from "./layout.ts";
import { capOf, formsLeft, schemaOf, toolBytes, withSampling } from "./request-fields.ts";
import type { Ask, Prepared } from "./types.ts";

/** The API demands a cap. A model with a lower limit names it in a refusal, and gets that. */
const USUAL_CAP = 32_000;
const BUDGETS = { low: 2048, medium: 8192, high: 24_576 };
/** Sonnet 5.5 has its own word for off, and later models always think. */
const LEAST_THINKING = [
  { thinking: { type: "disabled" } },
  { thinking: { type: "between_tools" } },
  { output_config: { effort: "low" } },
];
const USER = Buffer.from('{"role":"user","content":[');
const ASSISTANT = Buffer.from('{"role":"assistant","content":[');
const END = Buffer.from("]}");

function thinkingForms({ level, host }: Ask, cap: number): Json[] {
  if (level === "default") return [];
  if (level === "off") return LEAST_THINKING;
  const display = host.config.dialect === "fireworks" ? undefined : "summarized";
  const adaptive = { thinking: { type: "adaptive", display }, output_config: { effort: level } };
  // The budget is part of the cap, and is at least 1024.
  const budget = Math.min(BUDGETS[level], cap - 1024);
  return [adaptive, budget >= 1024 ? { thinking: { type: "enabled", budget_tokens: budget } } : {}];
}

function assistantBlocks({ text, tool_calls = [] }: Message, layout: readonly Json[]): Json[] {
  const calls = tool_calls.map((call) => ({
    type: "tool_use",
    id: portableId(call.id),
    name: portableName(call.name),
    input: call.arguments,
  }));
  return inLayout(layout, text, calls, (part) => ({ type: "text", text: part }));
}

function blocksOf(entry: Entry, { request }: Ask): Json[] {
  const { message } = entry;
  if (message.role === "assistant")
    return assistantBlocks(message, entry.signed ? objectsOf(message.host_data?.blocks) : []);
  const text = textWithPlaceholders(entry);
  const images = entry.shown.map((image) => ({
    type: "image",
    source: {
      type: "base64",
      media_type: image.mime,
      data: request.readImage(image).toString("base64"),
    },
  }));
  const content = [...(text ? [{ type: "text", text }] : []), ...images];
  if (message.role !== "tool") return content;
  // The API refuses a result that is marked as an error and holds an image.
  const failed =
    message.tool_status !== undefined && message.tool_status !== "ok" && images.length === 0;
  const id = portableId(message.tool_call_id ?? "");
  return [
    {
      type: "tool_result",
      tool_use_id: id,
      content: images.length ? content : text,
      is_error: failed || undefined,
    },
  ];
}

function cacheMarked(blocks: readonly Json[]): Json[] {
  return [...blocks.slice(0, -1), { ...blocks.at(-1), cache_control: { type: "ephemeral" } }];
}

export function prepareAnthropic(ask: Ask): Prepared {
  const { host, target, request, encoded } = ask;
  const entries = planHistory(ask);
  // Fireworks caches by itself, and refuses fields that it does not know.
  const mark =
    host.config.dialect === "fireworks" ? (blocks: Json[]): Json[] => blocks : cacheMarked;
  // The cache is searched only 20 blocks back from a mark, so the end of the request before this one is marked too.
  const previousEnd = entries.findLastIndex(({ message }) => message.role === "assistant") - 1;

  const turns: { opening: Buffer; blocks: Buffer[] }[] = [];
  for (const [index, entry] of entries.entries()) {
    const { message, signed } = entry;
    const blocks = (): Json[] => blocksOf(entry, ask);
    let bytes: Buffer;
    if (index === previousEnd || index === entries.length - 1) bytes = itemBytes(mark(blocks()));
    else if (message.images?.length) bytes = itemBytes(blocks());
    else bytes = cachedBytes(encoded, message, signed ? "anthropic signed" : "anthropic", blocks);
    const opening = message.role === "assistant" ? ASSISTANT : USER;
    const turn = turns.at(-1);
    if (turn?.opening === opening) turn.blocks.push(bytes);
    else turns.push({ opening, blocks: [bytes] });
  }

  const cap = capOf(ask.cap ?? USUAL_CAP, ask) ?? 1024;
  const forms = formsLeft(thinkingForms(ask, cap), ask);
  const thinks =
    Object.keys(forms[0] ?? {}).length > 0 && objectOf(forms[0]?.thinking).type !== "disabled";
  const temperature = thinks ? undefined : request.temperature;
  const fields = withSampling(
    { model: target.name, stream: true, max_tokens: cap, temperature, ...forms[0] },
    ask,
  );
  const tools = toolBytes(ask, `anthropic ${host.config.dialect}`, () =>
    mark(
      request.tools.map((tool) => ({
        name: tool.name,
        description: tool.description,
        input_schema: schemaOf(tool, ask),
      })),
    ),
  );
  const head = {
    ...fields,
    system: hasWords(request.system) ? mark([{ type: "text", text: request.system }]) : undefined,
  };
  return {
    url: `${host.base}/messages`,
    body: bodyWith(
      head,
      tools,
      turns.map(({ opening, blocks }) => joined(opening, blocks, END)),
    ),
    fields,
    images: imageIds(entries),
    signed: entries.some((entry) => entry.signed),
    thinkingForms: forms.length,
  };
}
