// Finds which of a step's saved results belongs to which call. The gem's chat hosts save a message
// for each result. Its llama.cpp host joins them into one, in the order of the calls.
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { GemMessage } from "./file.ts";

export type GemResult = Pick<GemMessage, "content" | "images">;

export interface PairedResults {
  /** The result of each call, in the order of the calls. */
  byCall: Array<GemResult | undefined>;
  /** Results that belong to no call. */
  unpaired: readonly GemResult[];
}

const SEPARATOR = "\n\n---\n\n";

/**
 * A result opens with the name of the tool that ran. After an alias, `call_tool` or a hook's
 * change, that is not the tool that was called.
 */
const TOOL_LABEL = /^(?:ran as: .*\n)?\[([^\]\s]+)\](?:\s|$)/;

/** Pairs by id. A host may leave out ids or repeat them, and then the order decides. */
export function pairSeparateResults(
  callIds: ReadonlyArray<string | null | undefined>,
  saved: readonly GemMessage[],
): PairedResults {
  const unpaired = [...saved];

  const byCall = callIds.map((id) => {
    const index = unpaired.findIndex(
      ({ tool_call_id }) => !id || !tool_call_id || tool_call_id === id,
    );
    return index < 0 ? undefined : unpaired.splice(index, 1)[0];
  });
  return { byCall, unpaired };
}

/** Splits joined results, and deals their images out among them. */
export function pairJoinedResults(
  toolNames: readonly string[],
  saved: readonly GemMessage[],
): PairedResults {
  if (toolNames.length === 0 || saved.length === 0) return { byCall: [], unpaired: saved };

  const images = saved.flatMap((message) => message.images ?? []);
  const imageCounts = saved.flatMap((message) => message.image_counts ?? []);
  const texts = splitResults(saved.map(({ content }) => content).join(SEPARATOR), toolNames);

  const byCall = texts.map((content, index) => {
    const isLast = index === texts.length - 1;
    const count = isLast ? images.length : (imageCounts[index] ?? 0);
    return { content, images: images.splice(0, count) };
  });
  return { byCall, unpaired: [] };
}

/** A tool's output may hold the separator too, so a separator alone does not start a result. */
function splitResults(content: string, toolNames: readonly string[]): string[] {
  const labelled = joinPieces(content.split(SEPARATOR), (piece) => TOOL_LABEL.test(piece));
  if (labelled.length <= toolNames.length) return labelled;

  // There are still too many, so only the name of the next call starts one.
  return joinPieces(labelled, (piece, index) => TOOL_LABEL.exec(piece)?.[1] === toolNames[index]);
}

/** Joins each piece to the one before it, unless it starts the result with that index. */
function joinPieces(
  pieces: readonly string[],
  startsResult: (piece: string, index: number) => boolean,
): string[] {
  const results: string[] = [];

  for (const piece of pieces) {
    if (results.length === 0 || startsResult(piece, results.length)) results.push(piece);
    else results.push(`${results.pop()}${SEPARATOR}${piece}`);
  }
  return results;
}

/** Tells from a result's text whether its call succeeded. */
export function inferToolStatus(call: ToolCall, text: string): Message["tool_status"] {
  const body = text.replace(TOOL_LABEL, "");
  if (body.startsWith("Error")) return "error";
  if (call.name !== "read") return "ok";

  // chi takes a read that is `ok`, and lacks chi's own footer, for the whole file.
  const { start_line, end_line } = call.arguments;
  const isPartial = start_line || end_line || /^(\[cut: |truncated=true$)/m.test(body);
  return isPartial ? undefined : "ok";
}
