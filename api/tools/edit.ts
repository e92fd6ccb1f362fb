import * as z from "zod";
import type { Workspace } from "../workspace/workspace.ts";
import { parseArguments } from "./arguments.ts";
import { type Change, type Changed, changeFile, previewChange } from "./change-file.ts";
import type { LineRange } from "./lines.ts";
import { replaceLines } from "./replace-lines.ts";
import { replaceText } from "./replace-text.ts";
import { warnOfMixedEncoding } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const parameters = z.object({
  path: z.string().min(1),
  old_text: z.string().optional(),
  new_text: z.string(),
  replace_all: z.boolean().optional(),
  start_line: z.int().optional(),
  end_line: z.int().optional(),
});
type Args = z.infer<typeof parameters>;

export const editTool: Tool = defineTool({
  name: "edit",
  description:
    "Replace old_text, which must occur once unless replace_all, or else lines start_line to end_line.",
  parameters,
  effects: ({ path }, context) => ({ writes: [context.workspace.resolvePath(path)] }),
  preview: (args, context) =>
    previewChange(context.workspace.resolvePath(args.path), editing(args, context), context),
  run: (args, context) =>
    changeFile(context.workspace.resolvePath(args.path), editing(args, context), context),
});

/** The file and the last line of a call that goes by line numbers alone. */
export function editedLines(
  given: Record<string, unknown>,
  workspace: Workspace,
): { name: string; last: number } | undefined {
  try {
    const { path, old_text, end_line } = parseArguments(editTool.spec(), parameters, given);
    return old_text || !end_line
      ? undefined
      : { name: workspace.formatPath(workspace.resolvePath(path)), last: end_line };
  } catch {
    // Preparing the call fails in the same way, and tells the model.
    return undefined;
  }
}

function editing(args: Args, context: ToolContext): Change {
  const name = context.workspace.formatPath(context.workspace.resolvePath(args.path));
  return (before) => {
    if (!before)
      throw new Error(`${name} does not exist. Check the path, or create it with write.`);
    const { bytes, text } = args.old_text
      ? byText(before, args.old_text, args)
      : byLines(before, args);
    return { bytes, text: `Edited ${name}${text}${warnOfMixedEncoding(before, args.new_text)}` };
  };
}

/** Lines beside `old_text` narrow the search. Models that fill in every argument write 0 for none. */
function byText(before: Buffer, old_text: string, args: Args): Changed {
  const { start_line: first = 0, end_line: last = 0 } = args;
  const lines =
    first > 0 || last > 0 ? { first, last: last > 0 ? last : Number.POSITIVE_INFINITY } : undefined;
  const { bytes, count, line } = replaceText(before, { ...args, old_text }, lines);
  return { bytes, text: ` ${count === 1 ? "at" : `in ${count} places, from`} line ${line}.` };
}

/** Nothing is guessed here, as there is no old text to show a guess wrong. */
function byLines(before: Buffer, { start_line: first, end_line: last, new_text }: Args): Changed {
  if (!first && !last)
    throw new Error("Give old_text, or start_line and end_line. For a whole file, use write.");
  if (!first || !last || first < 1 || last < first) {
    throw new Error(
      "Give both start_line and end_line: the first and the last line to replace, counted from 1.",
    );
  }
  const { bytes, count, hasLinesBelow } = replaceLines(before, { first, last }, new_text);
  const shift = count - (last - first + 1);
  const done = count === 0 ? "deleted" : `replaced by ${named({ first, last: first + count - 1 })}`;
  const moved =
    hasLinesBelow && shift !== 0 ? ` Line ${last + 1} is now line ${last + 1 + shift}.` : "";
  return { bytes, text: `: ${named({ first, last })} ${done}.${moved}` };
}

function named({ first, last }: LineRange): string {
  return first === last ? `line ${first}` : `lines ${first}-${last}`;
}
