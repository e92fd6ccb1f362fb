// How long a tool's result may be, and what becomes of a longer one.
import { messageOf } from "../base/errors.ts";
import { joinEnds } from "../base/truncate.ts";
import type { Config } from "../config/schema.ts";
import { blobPath, putBlob, putBlobSync } from "../store/blobs.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

const DEFAULT_OUTPUT_CHARS = 10_000;
/** At about four characters a token, one read may take a fifth of the window. */
const READ_CHARS_PER_WINDOW_TOKEN = 0.8;
const MAX_READ_CHARS = 200_000;

/** Returns how many characters of a result the model sees. */
export function getOutputLimit(config: Config): number {
  return config.max_tool_output_chars ?? DEFAULT_OUTPUT_CHARS;
}

/**
 * Returns how many characters one `read` shows. That grows with the model's window, in tokens,
 * unless the config sets a limit. The `reads` of one step get twice that between them.
 */
export function getReadLimit(config: Config, window: number, reads: number): number {
  if (config.max_tool_output_chars !== undefined) return config.max_tool_output_chars;

  const alone = Math.min(window * READ_CHARS_PER_WINDOW_TOKEN, MAX_READ_CHARS);
  return Math.max(DEFAULT_OUTPUT_CHARS, Math.floor(alone / Math.max(1, reads / 2)));
}

/** Returns the words that stand where an output of this size was cut. */
export function formatCutNote(size: string, path: string): string {
  return `Cut here. All ${size} are in ${path}; use read or grep on it.`;
}

/** Saves a result that `cutOutput` will cut, so that it need not wait for the disk. */
export async function saveLongOutput(
  result: ToolResult,
  { sessionDir, config }: Pick<ToolContext, "sessionDir" | "config">,
): Promise<ToolResult> {
  const { text, maxChars = getOutputLimit(config) } = result;
  if (text.length <= maxChars || result.outputId) return result;

  // `cutOutput` tries again, and tells the model if that fails too.
  const outputId = await putBlob(sessionDir, text).catch(() => undefined);
  return { ...result, outputId };
}

/** Keeps a result within its limit: the model gets both ends, and the path of the whole. */
export function cutOutput(
  result: ToolResult,
  { sessionDir, config }: Pick<ToolContext, "sessionDir" | "config">,
): ToolResult {
  const { text, maxChars = getOutputLimit(config) } = result;
  if (text.length <= maxChars) return result;

  try {
    const outputId = result.outputId ?? putBlobSync(sessionDir, text);
    const note = formatCutNote(`${text.length} characters`, blobPath(sessionDir, outputId));
    return { ...result, text: joinEnds(text, note, text, maxChars), outputId };
  } catch (error) {
    const note = `Cut here. The rest was not saved: ${messageOf(error)}`;
    return { ...result, text: joinEnds(text, note, text, maxChars) };
  }
}
