// The gem's conversation as chi's messages. Its chat hosts pair calls and results by id. Its llama.cpp host leaves
// thoughts and calls in the reply's text, and joins all of a step's results into one message.
import type { Image, Message, ToolCall } from "../../contract/messages.ts";
import { newCallId } from "../../models/call-ids.ts";
import { splitThought } from "../../models/inline-thought.ts";
import { objectOf, parseJson } from "../../models/json.ts";
import { recoverCalls } from "../../models/text-calls.ts";
import { newId } from "../../session/ids.ts";
import type { GemMessage } from "./gem-file.ts";

type Said = Omit<Message, "id">;
type ImagesOf = (message: GemMessage) => Image[] | undefined;

interface Result {
  callId?: string;
  name?: string;
  text: string;
  images?: Image[];
}

function resultsIn(message: GemMessage, imagesOf: ImagesOf): Result[] {
  const { content, tool_call_id } = message;
  const pieces = tool_call_id ? [content] : content.split(/\n\n---\n\n(?=\[[^\]\s]+\](?:\s|$))/);
  return pieces.map((text, index) => ({
    callId: tool_call_id ?? undefined,
    name: /^\[([^\]\s]+)\]/.exec(text)?.[1],
    text,
    images: index === 0 ? imagesOf(message) : undefined,
  }));
}

/** A result whose call cannot be found. No host takes that as a tool message. */
function unpaired({ text, images }: Result): Said {
  return { role: "user", kind: "report", source: "your tool call", text, images };
}

/** A reply and its results. Each call gets exactly one. */
function step(reply: GemMessage, results: readonly Result[]): Said[] {
  const { thought, rest } = splitThought(reply.content, true);
  const tools = results.flatMap(({ name }) => (name ? [{ name, description: "", parameters: {} }] : []));
  const written = reply.tool_calls ? { text: rest, calls: reply.tool_calls } : recoverCalls(rest, undefined, tools);
  const left = [...results];
  const calls: ToolCall[] = [];
  const answers = written.calls.map((call): Said => {
    const { name, arguments: input } = call;
    const id = newCallId();
    calls.push({ id, name, arguments: objectOf(typeof input === "string" ? parseJson(input) : input) });
    const index = left.findIndex((result) =>
      result.callId && "id" in call ? result.callId === call.id : result.name === name,
    );
    const [result] = index < 0 ? [] : left.splice(index, 1);
    const outcome = result
      ? { text: result.text, images: result.images }
      : { text: "No result was saved.", tool_status: "unknown" };
    return { role: "tool", tool_call_id: id, tool_name: name, ...outcome };
  });
  const said: Said = {
    role: "assistant",
    text: reply.interrupted ? written.text.replace(/\s*\[interrupted\]$/, "") : written.text,
    reasoning: reply.thinking || thought || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
    interrupted: reply.interrupted || undefined,
  };
  return [said, ...answers, ...left.map(unpaired)];
}

function input(message: GemMessage, imagesOf: ImagesOf): Said {
  const { role, kind, content, turn_start } = message;
  const base = { role: "user", source: message.source ?? undefined, images: imagesOf(message) };
  if (role === "user") {
    const joined = (kind === "steer" || kind === "input") && !turn_start;
    return { ...base, kind: joined ? "steer" : undefined, text: content };
  }
  if (kind === "note") return { ...base, kind, text: content.replace(/^\[CONTEXT NOTE.*\n|\n\[END NOTE\]$/g, "") };
  return { ...base, kind: "turn_note", text: content.replace(/^\[SYSTEM: (.*)\]$/s, "$1") };
}

export function gemMessages(messages: readonly GemMessage[], imagesOf: ImagesOf): Message[] {
  const groups: Array<{ first: GemMessage; results: Result[] }> = [];
  // The gem's system prompt describes the gem, so it stays behind.
  const hasPrompt = messages[0]?.role === "system" && !messages[0].kind;
  for (const message of messages.slice(hasPrompt ? 1 : 0)) {
    const last = groups.at(-1);
    const results = message.role === "tool_response" ? resultsIn(message, imagesOf) : [];
    if (results.length > 0 && last?.first.role === "model") last.results = last.results.concat(results);
    else groups.push({ first: message, results });
  }
  return groups
    .flatMap(({ first, results }) => {
      if (first.role === "model") return step(first, results);
      return results.length > 0 ? results.map(unpaired) : [input(first, imagesOf)];
    })
    .map((said) => ({ id: newId("m"), ...said }));
}
