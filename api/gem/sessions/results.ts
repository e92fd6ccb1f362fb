// Which of a step's saved results belongs to which call. The gem's chat hosts save a message for each. Its llama.cpp
// host joins them into one, in the order of the calls.
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { GemMessage } from "./file.ts";

export type Result = Pick<GemMessage, "content" | "images">;

const SEPARATOR = "\n\n---\n\n";
/** A result names the tool that ran, which is not the one called after an alias, `call_tool` or a hook's change. */
const LEAD = /^(?:ran as: .*\n)?\[([^\]\s]+)\](?:\s|$)/;

/** A server may leave out ids or repeat them, and then the order decides. */
export function chatResults(
  ids: ReadonlyArray<string | null | undefined>,
  saved: readonly GemMessage[],
) {
  const left = [...saved];
  const paired = ids.map((id) => {
    const index = left.findIndex(({ tool_call_id }) => !id || !tool_call_id || tool_call_id === id);
    return index < 0 ? undefined : left.splice(index, 1)[0];
  });
  return { paired, left };
}

/** An output may hold the separator too. Where there are too many pieces, only the next call's name starts a result. */
function split(content: string, names: readonly string[]): string[] {
  const pieces: string[] = [];
  const extend = (list: string[], part: string) => list.push(`${list.pop()}${SEPARATOR}${part}`);
  for (const part of content.split(SEPARATOR)) {
    if (pieces.length === 0 || LEAD.test(part)) pieces.push(part);
    else extend(pieces, part);
  }
  if (pieces.length <= names.length) return pieces;
  const texts: string[] = [];
  for (const piece of pieces) {
    if (texts.length === 0 || LEAD.exec(piece)?.[1] === names[texts.length]) texts.push(piece);
    else extend(texts, piece);
  }
  return texts;
}

export function joinedResults(names: readonly string[], saved: readonly GemMessage[]) {
  if (names.length === 0 || saved.length === 0) return { paired: [], left: saved };
  const images = saved.flatMap((message) => message.images ?? []);
  const counts = saved.flatMap((message) => message.image_counts ?? []);
  const texts = split(saved.map(({ content }) => content).join(SEPARATOR), names);
  const paired = texts.map((content, index): Result => {
    const isLast = index === texts.length - 1;
    return { content, images: images.splice(0, isLast ? images.length : (counts[index] ?? 0)) };
  });
  return { paired, left: [] };
}

/** chi would take a read that is `ok`, and lacks chi's own footer, for the whole file. So a part of one has no status. */
export function statusOf(
  { name, arguments: input }: ToolCall,
  text: string,
): Message["tool_status"] {
  const body = text.replace(LEAD, "");
  if (body.startsWith("Error")) return "error";
  const isPart = input.start_line || input.end_line || /^(\[cut: |truncated=true$)/m.test(body);
  return name === "read" && isPart ? undefined : "ok";
}
