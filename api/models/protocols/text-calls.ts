// Tool calls reach chi as plain text when the server does not parse the model's own syntax.

import { objectOf, objectsOf, parseJson, textOf } from "../../base/json.ts";
import type { ModelSettings } from "../../config/model-schema.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { RawToolCall } from "./types.ts";

type Profile = ModelSettings["profile"];

/** One family of models' way of writing a tool call. */
interface CallSyntax {
  profiles: readonly Profile[];
  /** The texts with which a call can begin. */
  markers: readonly string[];
  /** Matches a whole block that starts at `lastIndex`. */
  block: RegExp;
  parse(match: RegExpExecArray, tools: readonly ToolSpec[]): RawToolCall[];
}

const QWEN: CallSyntax = {
  profiles: ["qwen36"],
  markers: ["<tool_call>", "<function="],
  block:
    /(?:<tool_call>\s*)?<function=([^>\s]+)>((?:\s*<parameter=[^>\s]+>.*?<\/parameter>)??)\s*<\/function>(?:\s*<\/tool_call>)?/sy,
  parse: parseQwenCall,
};

const HERMES: CallSyntax = {
  profiles: ["hermes", "qwen36"],
  markers: ["<tool_call>"],
  // The first form steps over strings whole, because one may hold the closing tag. The second
  // takes broken JSON.
  block: /<tool_call>\s*([{[](?:"[^"\\]*(?:\\.[^"\\]*)*"|[^"<])*|[{[].*?)<\/tool_call>/sy,
  parse: parseHermesCalls,
};

const GEMMA: CallSyntax = {
  profiles: ["gemma4"],
  markers: ["<|tool_call>"],
  block: /<\|tool_call>\s*call:([^{\s]+)\s*(\{.*?\})\s*<tool_call\|>(?:<\|tool_response>)?/sy,
  parse: parseGemmaCall,
};

const ANY_MARKER = /<\|?tool_call>|<function=/g;
const QWEN_PARAMETER = /<parameter=([^>\s]+)>\n?(.*?)\n?<\/parameter>(?=\s*(?:<parameter=|$))/gs;
/** A string between `<|"|>` marks, a JSON string, or a bare key. */
const GEMMA_TOKEN = /<\|"\|>(.*?)<\|"\|>|"[^"\\]*(?:\\.[^"\\]*)*"|([\w$.-]+)(?=\s*:)/gs;

/** Bounds the work on a reply that repeats an opening tag without end. */
const MAX_MARKERS = 256;

/** Takes out of a reply the whole blocks, outside code, that call an offered tool. */
export function recoverCalls(
  content: string,
  profile: Profile,
  tools: readonly ToolSpec[],
): { text: string; calls: RawToolCall[] } {
  const syntaxes = getSyntaxes(profile, tools);
  const calls: RawToolCall[] = [];
  let text = "";
  let position = 0;
  let markers = 0;

  for (const { index } of content.matchAll(ANY_MARKER)) {
    if (index < position) continue;
    markers += 1;
    if (markers > MAX_MARKERS) break;

    const textBefore = text + content.slice(position, index);
    if (endsInCode(textBefore)) continue;
    const block = parseBlock(content, index, syntaxes, tools);
    if (!block) continue;

    calls.push(...block.calls);
    text = textBefore;
    position = block.end;
  }

  if (calls.length === 0) return { text: content, calls };
  return { text: text + content.slice(position).trim(), calls };
}

/** Returns the texts with which a call that `recoverCalls` would take can begin. */
export function getCallMarkers(profile: Profile, tools: readonly ToolSpec[]): string[] {
  return getSyntaxes(profile, tools).flatMap((syntax) => syntax.markers);
}

/** Whether Markdown ends inside a code fence or inline code, where a tag is only talked about. */
export function endsInCode(markdown: string): boolean {
  let openFence = "";
  for (const [, fence = ""] of markdown.matchAll(/^[ \t]*(`{3,}(?!.*`)|~{3,})/gm)) {
    if (!openFence) openFence = fence;
    else if (fence.startsWith(openFence)) openFence = "";
  }
  if (openFence) return true;

  const lastLine = markdown.slice(markdown.lastIndexOf("\n") + 1);
  const backtickRuns = lastLine.match(/`+/g)?.length ?? 0;
  return backtickRuns % 2 === 1;
}

function getSyntaxes(profile: Profile, tools: readonly ToolSpec[]): CallSyntax[] {
  if (tools.length === 0) return [];

  const all = [QWEN, HERMES, GEMMA];
  if (profile === undefined) return all;
  return all.filter((syntax) => syntax.profiles.includes(profile));
}

/** Parses the block at `start` in the first syntax in which it calls offered tools alone. */
function parseBlock(
  content: string,
  start: number,
  syntaxes: readonly CallSyntax[],
  tools: readonly ToolSpec[],
): { calls: RawToolCall[]; end: number } | undefined {
  for (const syntax of syntaxes) {
    const pattern = new RegExp(syntax.block);
    pattern.lastIndex = start;
    const match = pattern.exec(content);
    if (!match) continue;

    const calls = syntax.parse(match, tools);
    const allOffered = calls.every((call) => tools.some((tool) => tool.name === call.name));
    if (calls.length > 0 && allOffered) return { calls, end: pattern.lastIndex };
  }
  return undefined;
}

function parseQwenCall(
  [, name = "", body = ""]: RegExpExecArray,
  tools: readonly ToolSpec[],
): RawToolCall[] {
  const schemas = objectOf(tools.find((tool) => tool.name === name)?.parameters.properties);
  const entries = [...body.matchAll(QWEN_PARAMETER)].map(([, key = "", value = ""]) => [
    key,
    parseQwenValue(value, schemas[key]),
  ]);
  return [{ name, arguments: JSON.stringify(Object.fromEntries(entries)) }];
}

/** Qwen writes every value as bare text, so only the schema can tell its type. */
function parseQwenValue(value: string, schema: unknown): unknown {
  const { type, anyOf, oneOf } = objectOf(schema);
  const optionTypes = objectsOf(anyOf ?? oneOf).map((option) => option.type);
  const types = [type, ...optionTypes].flat().filter(Boolean);
  if (types.length === 0 || types.includes("string")) return value;

  const parsed = parseJson(value.trim().replace(/^(True|False)$/, (word) => word.toLowerCase()));
  return parsed === undefined ? value : parsed;
}

function parseHermesCalls([, body = ""]: RegExpExecArray): RawToolCall[] {
  const parsed = parseJson(body);
  if (parsed === undefined) {
    const name = /"name"\s*:\s*"([^"]+)"/.exec(body)?.[1] ?? "";
    return [{ name, arguments: body }];
  }

  // SmolLM2 writes a list of calls in one pair of tags.
  return [parsed].flat().map((call) => {
    const { name, parameters, arguments: input = parameters ?? {} } = objectOf(call);
    const json = typeof input === "string" ? input : JSON.stringify(input);
    return { name: textOf(name), arguments: json };
  });
}

/** Gemma writes JSON with bare keys, and with unescaped strings between `<|"|>` marks. */
function parseGemmaCall([, name = "", body = ""]: RegExpExecArray): RawToolCall[] {
  const json = body.replace(GEMMA_TOKEN, (token, markedString?: string, bareKey?: string) => {
    const text = markedString ?? bareKey;
    return text === undefined ? token : JSON.stringify(text);
  });
  return [{ name, arguments: json }];
}
