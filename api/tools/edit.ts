import * as z from "zod";
import { type Change, changeFile, previewChange } from "./change-file.ts";
import { replaceText } from "./replace-text.ts";
import { encodingWarning } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";
import { shownPath, toolPath } from "./tool-path.ts";

const parameters = z.object({
  path: z.string().min(1),
  old_text: z.string().min(1, "is empty; give the text to replace, or use write for a whole file"),
  new_text: z.string(),
  replace_all: z.boolean().optional(),
});

export const editTool: Tool = defineTool({
  name: "edit",
  description: "Replace exact text in a file. old_text must occur once, unless replace_all.",
  parameters,
  effects: ({ path }, context) => ({ writes: [toolPath(path, context)] }),
  preview: (args, context) => previewChange(toolPath(args.path, context), replacing(args, context), context),
  run: (args, context) => changeFile(toolPath(args.path, context), replacing(args, context), context),
});

function replacing(args: z.infer<typeof parameters>, context: ToolContext): Change {
  const name = shownPath(toolPath(args.path, context), context.dir);
  return (before) => {
    if (!before) throw new Error(`${name} does not exist. Check the path, or create it with write.`);
    const { bytes, count, line } = replaceText(before, args);
    const done = `Edited ${name} ${count === 1 ? "at" : `in ${count} places, from`} line ${line}.`;
    return { bytes, text: done + encodingWarning(before, args.new_text) };
  };
}
