// Turns the gem's conversation into chi's messages.
import { objectOf, parseJson } from "../../base/json.ts";
import type { Image, Message, ToolCall } from "../../contract/messages.ts";
import { newCallId } from "../../models/protocols/call-ids.ts";
import { splitThought } from "../../models/protocols/inline-reasoning.ts";
import { recoverCalls } from "../../models/protocols/text-calls.ts";
import { newId } from "../../session/ids.ts";
import type { GemMessage } from "./file.ts";
import {
  type GemResult,
  inferToolStatus,
  type PairedResults,
  pairJoinedResults,
  pairSeparateResults,
} from "./results.ts";

type NewMessage = Omit<Message, "id">;

/** The images that were stored, by the gem's file name. */
type StoredImages = ReadonlyMap<string, Image>;

/** A message, with the tool results that follow it if it is the model's. */
interface MessageGroup {
  first: GemMessage;
  results: GemMessage[];
}

/** A reply's text without its calls, those calls, and their results. */
interface ParsedReply extends PairedResults {
  text: string;
  calls: Array<{ name: string; arguments?: unknown }>;
}

/** The name of a tool, in any of the ways that models write a call as text. */
const WRITTEN_TOOL_NAME = /(?:<function=|call:|"name"\s*:\s*")([^\s>{"]+)/g;

export function convertMessages(messages: readonly GemMessage[], images: StoredImages): Message[] {
  // The gem's system prompt describes the gem, so it stays behind.
  const hasPrompt = messages[0]?.role === "system" && !messages[0].kind;
  const conversation = hasPrompt ? messages.slice(1) : messages;

  return groupWithResults(conversation)
    .flatMap((group) => convertGroup(group, images))
    .map((message) => ({ id: newId("m"), ...message }));
}

function groupWithResults(messages: readonly GemMessage[]): MessageGroup[] {
  const groups: MessageGroup[] = [];

  for (const message of messages) {
    const last = groups.at(-1);
    const isResultOfLast = message.role === "tool_response" && last?.first.role === "model";

    if (isResultOfLast) last.results.push(message);
    else groups.push({ first: message, results: [] });
  }
  return groups;
}

function convertGroup({ first, results }: MessageGroup, images: StoredImages): NewMessage[] {
  if (first.role === "model") return convertStep(first, results, images);
  if (first.role === "tool_response") return [convertUnpairedResult(first, images)];
  return [convertInput(first, images)];
}

/** Converts a reply and its results. Each call gets exactly one result. */
function convertStep(reply: GemMessage, saved: GemMessage[], images: StoredImages): NewMessage[] {
  const { thought, rest } = splitThought(reply.content, true);
  const parsed = parseReply(rest, reply, saved);

  const calls = parsed.calls.map(({ name, arguments: input }): ToolCall => {
    const value = typeof input === "string" ? parseJson(input) : input;
    return { id: newCallId(), name, arguments: objectOf(value) };
  });

  const assistant: NewMessage = {
    role: "assistant",
    text: reply.interrupted ? parsed.text.replace(/\s*\[interrupted\]$/, "") : parsed.text,
    reasoning: reply.thinking || thought || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
    interrupted: reply.interrupted || undefined,
  };

  return [
    assistant,
    ...calls.map((call, index) => convertResult(call, parsed.byCall[index], images)),
    ...parsed.unpaired.map((result) => convertUnpairedResult(result, images)),
  ];
}

/** The gem's chat hosts save a reply's calls beside it. Its llama.cpp host leaves them as text. */
function parseReply(text: string, { tool_calls }: GemMessage, saved: GemMessage[]): ParsedReply {
  if (tool_calls?.length) {
    const ids = tool_calls.map(({ id }) => id);
    return { text, calls: tool_calls, ...pairSeparateResults(ids, saved) };
  }

  // With no results, nothing was run, and what looks like a call is only text.
  const matches = saved.length > 0 ? [...text.matchAll(WRITTEN_TOOL_NAME)] : [];
  const names = new Set(matches.map(([, name = ""]) => name));
  const tools = [...names].map((name) => ({ name, description: "", parameters: {} }));

  const written = recoverCalls(text, undefined, tools);
  const calledNames = written.calls.map(({ name }) => name);
  return { ...written, ...pairJoinedResults(calledNames, saved) };
}

function convertResult(
  call: ToolCall,
  result: GemResult | undefined,
  images: StoredImages,
): NewMessage {
  const header = { role: "tool", tool_call_id: call.id, tool_name: call.name };
  if (!result) return { ...header, text: "No result was saved.", tool_status: "unknown" };

  const tool_status = inferToolStatus(call, result.content);
  return { ...header, ...convertBody(result, images), tool_status };
}

/** No host takes a tool message without its call, so such a result becomes a report. */
function convertUnpairedResult(result: GemResult, images: StoredImages): NewMessage {
  return { role: "user", kind: "report", source: "your tool call", ...convertBody(result, images) };
}

/** Converts a message that is neither the model's nor a tool's. */
function convertInput(message: GemMessage, images: StoredImages): NewMessage {
  const { role, kind, source, turn_start } = message;
  const input = { role: "user", source: source ?? undefined, ...convertBody(message, images) };

  if (kind === "note") {
    return { ...input, kind, text: input.text.replace(/^\[CONTEXT NOTE.*\n|\n\[END NOTE\]$/g, "") };
  }

  if (role !== "user") {
    return { ...input, kind: "turn_note", text: input.text.replace(/^\[SYSTEM: (.*)\]$/s, "$1") };
  }

  // The gem saves a delegate's report as the user's message, which it must not be taken for.
  if (source === "delegate_report") return { ...input, kind: "report", source: "a delegate" };

  if ((kind === "steer" || kind === "input") && !turn_start) return { ...input, kind: "steer" };

  const [, command, output] = /^!\((.+?)\)\n(.*)$/s.exec(input.text) ?? [];
  if (command) return { ...input, kind: "shell", text: `$ ${command}\n${output}` };

  return input;
}

/** Returns the text and the stored images. The text gets a line for each image that was lost. */
function convertBody(body: GemResult, stored: StoredImages): Pick<Message, "text" | "images"> {
  let text = body.content;
  const images: Image[] = [];

  for (const { file, name } of body.images ?? []) {
    const image = stored.get(file);
    if (image) images.push(image);
    else text += `\n[image ${name || file} was not imported]`;
  }
  return { text, images: images.length > 0 ? images : undefined };
}
