import { messageOf } from "../base/errors.ts";
import { joinEnds } from "../base/truncate.ts";
import { blobPath, putBlob } from "../store/blobs.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

export function cutNote(size: string, path: string): string {
  return `Cut here. All ${size} are in ${path}; use read or grep on it.`;
}

/** Keeps a result within `max_tool_output_chars`: the model gets both ends, and the path of the whole. */
export function cutOutput(
  result: ToolResult,
  context: Pick<ToolContext, "sessionDir" | "config">,
): ToolResult {
  const { text } = result;
  const limit = context.config.max_tool_output_chars;
  if (text.length <= limit) return result;
  try {
    const outputId = result.outputId ?? putBlob(context.sessionDir, text);
    const note = cutNote(`${text.length} characters`, blobPath(context.sessionDir, outputId));
    return { ...result, text: joinEnds(text, note, text, limit), outputId };
  } catch (error) {
    return {
      ...result,
      text: joinEnds(text, `Cut here. The rest was not saved: ${messageOf(error)}`, text, limit),
    };
  }
}
