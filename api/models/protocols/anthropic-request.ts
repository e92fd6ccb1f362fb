import { type Json, objectOf, objectsOf } from "../../base/json.ts";
import type { Image } from "../../contract/messages.ts";
import { toPortableId, toPortableName } from "./call-ids.ts";
import {
  type HistoryEntry,
  hasWords,
  listImageIds,
  planHistory,
  restoreLayout,
  textWithPlaceholders,
} from "./history.ts";
import { encodeBody, encodeCached, encodeItems, joinItems } from "./json-body.ts";
import {
  applySampling,
  clampMaxTokens,
  dropRefusedForms,
  encodeTools,
  getToolSchema,
} from "./request-fields.ts";
import type { PreparedRequest, RequestContext } from "./types.ts";

/** The API demands an output limit. A model with a lower one names it in a refusal. */
const DEFAULT_MAX_TOKENS = 32_000;
/** Sent where another API would be sent no limit, because the window is nearly full. */
const MIN_MAX_TOKENS = 1024;

const THINKING_BUDGETS = { low: 2048, medium: 8192, high: 24_576 };
const MIN_THINKING_BUDGET = 1024;
/** Sonnet 5.5 has its own word for off, and later models always think. */
const THINKING_OFF_FORMS = [
  { thinking: { type: "disabled" } },
  { thinking: { type: "between_tools" } },
  { output_config: { effort: "low" } },
];

const USER_START = Buffer.from('{"role":"user","content":[');
const ASSISTANT_START = Buffer.from('{"role":"assistant","content":[');
const MESSAGE_END = Buffer.from("]}");

/** Writes a request to Anthropic's Messages API. */
export function prepareAnthropicRequest(context: RequestContext): PreparedRequest {
  const { host, target, request } = context;
  const entries = planHistory(context);

  const wantedTokens = context.maxTokens ?? DEFAULT_MAX_TOKENS;
  const maxTokens = clampMaxTokens(wantedTokens, context) ?? MIN_MAX_TOKENS;
  const thinkingForms = dropRefusedForms(getThinkingForms(context, maxTokens), context);
  const [thinking = {}] = thinkingForms;
  const ownFields = {
    model: target.name,
    stream: true,
    max_tokens: maxTokens,
    temperature: mayThink(thinking) ? undefined : request.temperature,
    ...thinking,
  };
  const fields = applySampling(ownFields, context);

  const system = hasWords(request.system)
    ? addCacheMark([{ type: "text", text: request.system }], context)
    : undefined;
  const tools = encodeTools(context, `anthropic ${host.config.dialect}`, () =>
    formatTools(context),
  );

  return {
    url: `${host.base}/messages`,
    body: encodeBody({ ...fields, system }, tools, encodeMessages(entries, context)),
    fields,
    imageIds: listImageIds(entries),
    hasSignedThinking: entries.some((entry) => entry.signed),
    thinkingFormsLeft: thinkingForms.length,
  };
}

function getThinkingForms({ level, host }: RequestContext, maxTokens: number): Json[] {
  if (level === "default") return [];
  if (level === "off") return THINKING_OFF_FORMS;

  const display = host.config.dialect === "fireworks" ? undefined : "summarized";
  const adaptive = { thinking: { type: "adaptive", display }, output_config: { effort: level } };

  // The budget counts against the output limit, and must leave room for an answer.
  const budget = Math.min(THINKING_BUDGETS[level], maxTokens - MIN_MAX_TOKENS);
  if (budget < MIN_THINKING_BUDGET) return [adaptive, {}];
  return [adaptive, { thinking: { type: "enabled", budget_tokens: budget } }];
}

function mayThink(form: Json): boolean {
  return Object.keys(form).length > 0 && objectOf(form.thinking).type !== "disabled";
}

function formatTools(context: RequestContext): Json[] {
  const tools = context.request.tools.map((tool) => ({
    name: tool.name,
    description: tool.description,
    input_schema: getToolSchema(tool, context),
  }));
  return addCacheMark(tools, context);
}

/** Encodes the history. Neighbours on the same side are merged, and results are on the user's. */
function encodeMessages(entries: readonly HistoryEntry[], context: RequestContext): Buffer[][] {
  // The cache is searched only 20 blocks back from a mark, so the end of the request before this
  // one is marked too.
  const previousEnd = entries.findLastIndex(({ message }) => message.role === "assistant") - 1;

  const messages: { start: Buffer; blocks: Buffer[] }[] = [];
  for (const [index, entry] of entries.entries()) {
    const isMarked = index === previousEnd || index === entries.length - 1;
    const bytes = encodeBlocks(entry, isMarked, context);

    const start = entry.message.role === "assistant" ? ASSISTANT_START : USER_START;
    const last = messages.at(-1);
    if (last?.start === start) last.blocks.push(bytes);
    else messages.push({ start, blocks: [bytes] });
  }

  return messages.map(({ start, blocks }) => joinItems(start, blocks, MESSAGE_END));
}

function encodeBlocks(entry: HistoryEntry, isMarked: boolean, context: RequestContext): Buffer {
  const format = (): Json[] => formatBlocks(entry, context);
  if (isMarked) return encodeItems(addCacheMark(format(), context));
  if (entry.message.images?.length) return encodeItems(format());

  const variant = entry.signed ? "anthropic signed" : "anthropic";
  return encodeCached(context.encodingCache, entry.message, variant, format);
}

function formatBlocks(entry: HistoryEntry, context: RequestContext): Json[] {
  const { role, tool_status: status = "ok", tool_call_id: id = "" } = entry.message;
  if (role === "assistant") return formatAssistantBlocks(entry);

  const text = textWithPlaceholders(entry);
  const blocks = entry.shown.map((image) => formatImage(image, context));
  if (text) blocks.unshift({ type: "text", text });
  if (role !== "tool") return blocks;

  const result = { type: "tool_result", tool_use_id: toPortableId(id) };
  // The API refuses a result that holds an image and is marked as an error.
  if (entry.shown.length > 0) return [{ ...result, content: blocks }];
  return [{ ...result, content: text, is_error: status === "ok" ? undefined : true }];
}

function formatAssistantBlocks({ message, signed }: HistoryEntry): Json[] {
  const layout = signed ? objectsOf(message.host_data?.blocks) : [];
  const calls = (message.tool_calls ?? []).map((call) => ({
    type: "tool_use",
    id: toPortableId(call.id),
    name: toPortableName(call.name),
    input: call.arguments,
  }));
  return restoreLayout(layout, message.text, calls, (text) => ({ type: "text", text }));
}

function formatImage(image: Image, { request }: RequestContext): Json {
  const data = request.readImage(image).toString("base64");
  return { type: "image", source: { type: "base64", media_type: image.mime, data } };
}

/** Asks the host to cache the prompt up to and including the last of these blocks. */
function addCacheMark(blocks: Json[], { host }: RequestContext): Json[] {
  // Fireworks caches by itself, and refuses fields that it does not know.
  if (host.config.dialect === "fireworks") return blocks;
  return [...blocks.slice(0, -1), { ...blocks.at(-1), cache_control: { type: "ephemeral" } }];
}
