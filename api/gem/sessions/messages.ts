// The gem's conversation as chi's messages. Its llama.cpp host leaves thoughts and calls in the reply's text.

import { objectOf, parseJson } from "../../base/json.ts";
import type { Image, Message, ToolCall } from "../../contract/messages.ts";
import { newCallId } from "../../models/protocols/call-ids.ts";
import { splitThought } from "../../models/protocols/inline-reasoning.ts";
import { recoverCalls } from "../../models/protocols/text-calls.ts";
import { newId } from "../../session/ids.ts";
import type { GemMessage } from "./file.ts";
import { chatResults, joinedResults, type Result, statusOf } from "./results.ts";

type Said = Omit<Message, "id">;
/** By the gem's file name. */
type Images = ReadonlyMap<string, Image>;

/** The text and the stored images, with a line for each image that was lost. */
function bodyOf(
  { content, images: listed }: Result,
  stored: Images,
): Pick<Message, "text" | "images"> {
  const images = listed?.flatMap(({ file }) => stored.get(file) ?? []);
  const lost = listed?.filter(({ file }) => !stored.has(file)) ?? [];
  const lines = lost.map(({ file, name }) => `\n[image ${name || file} was not imported]`);
  return { text: content + lines.join(""), images: images?.length ? images : undefined };
}

/** A result whose call cannot be found. No host takes that as a tool message. */
function unpaired(result: Result, images: Images): Said {
  return { role: "user", kind: "report", source: "your tool call", ...bodyOf(result, images) };
}

/** The calls in a reply's text, of whichever tools it names. Without results, nothing was run. */
function writtenCalls(text: string, saved: readonly GemMessage[]) {
  const named =
    saved.length > 0 ? [...text.matchAll(/(?:<function=|call:|"name"\s*:\s*")([^\s>{"]+)/g)] : [];
  const tools = [...new Set(named.map(([, name = ""]) => name))].map((name) => ({
    name,
    description: "",
    parameters: {},
  }));
  const written = recoverCalls(text, undefined, tools);
  const names = written.calls.map(({ name }) => name);
  return { ...written, ...joinedResults(names, saved) };
}

/** A reply and its results. Each call gets exactly one. */
function step(reply: GemMessage, saved: readonly GemMessage[], images: Images): Said[] {
  const { thought, rest } = splitThought(reply.content, true);
  const ids = reply.tool_calls?.map(({ id }) => id) ?? [];
  const {
    text,
    calls: given,
    paired,
    left,
  } = reply.tool_calls?.length
    ? { text: rest, calls: reply.tool_calls, ...chatResults(ids, saved) }
    : writtenCalls(rest, saved);
  const calls = given.map(({ name, arguments: input }): ToolCall => {
    return {
      id: newCallId(),
      name,
      arguments: objectOf(typeof input === "string" ? parseJson(input) : input),
    };
  });
  const answers = calls.map((call, index): Said => {
    const result = paired[index];
    const outcome = result
      ? { ...bodyOf(result, images), tool_status: statusOf(call, result.content) }
      : { text: "No result was saved.", tool_status: "unknown" };
    return { role: "tool", tool_call_id: call.id, tool_name: call.name, ...outcome };
  });
  const said: Said = {
    role: "assistant",
    text: reply.interrupted ? text.replace(/\s*\[interrupted\]$/, "") : text,
    reasoning: reply.thinking || thought || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
    interrupted: reply.interrupted || undefined,
  };
  return [said, ...answers, ...left.map((result) => unpaired(result, images))];
}

function input(message: GemMessage, images: Images): Said {
  const { role, kind, source, turn_start } = message;
  const said = { role: "user", source: source ?? undefined, ...bodyOf(message, images) };
  const { text } = said;
  if (kind === "note")
    return { ...said, kind, text: text.replace(/^\[CONTEXT NOTE.*\n|\n\[END NOTE\]$/g, "") };
  if (role !== "user")
    return { ...said, kind: "turn_note", text: text.replace(/^\[SYSTEM: (.*)\]$/s, "$1") };
  // The gem saves it as the user's, which it must not be taken for.
  if (source === "delegate_report") return { ...said, kind: "report", source: "a delegate" };
  if ((kind === "steer" || kind === "input") && !turn_start) return { ...said, kind: "steer" };
  const [, command, output] = /^!\((.+?)\)\n(.*)$/s.exec(text) ?? [];
  return command ? { ...said, kind: "shell", text: `$ ${command}\n${output}` } : said;
}

export function gemMessages(messages: readonly GemMessage[], images: Images): Message[] {
  const groups: Array<{ first: GemMessage; results: GemMessage[] }> = [];
  // The gem's system prompt describes the gem, so it stays behind.
  const hasPrompt = messages[0]?.role === "system" && !messages[0].kind;
  for (const message of messages.slice(hasPrompt ? 1 : 0)) {
    const last = groups.at(-1);
    if (message.role === "tool_response" && last?.first.role === "model")
      last.results.push(message);
    else groups.push({ first: message, results: [] });
  }
  return groups
    .flatMap(({ first, results }) => {
      if (first.role === "model") return step(first, results, images);
      return first.role === "tool_response" ? unpaired(first, images) : input(first, images);
    })
    .map((said) => ({ id: newId("m"), ...said }));
}
