import * as z from "zod";
import { parseArguments } from "./arguments.ts";
import { type Change, changeFile, type NewContent, previewChange } from "./change-file.ts";
import {
  countLines,
  formatLineRange,
  getLineNumber,
  type LineRange,
  measureCommonEnds,
} from "./lines.ts";
import { parseNotebook, toNotebookEdit } from "./notebook.ts";
import { replaceLines } from "./replace-lines.ts";
import { type Replacement, replaceText } from "./replace-text.ts";
import { toRawText, warnOfMixedEncoding } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";
import type { ChangeScope } from "./unseen-changes.ts";

const parameters = z.object({
  path: z.string().min(1),
  old_text: z.string().optional(),
  new_text: z.string(),
  replace_all: z.boolean().optional(),
  start_line: z.int().optional(),
  end_line: z.int().optional(),
});
type EditArgs = z.infer<typeof parameters>;

/** Replaces exact text, or whole lines, in a file. */
export const editTool: Tool = defineTool({
  name: "edit",
  description:
    "Replace old_text, which must occur once unless replace_all, or else lines start_line to " +
    "end_line.",
  parameters,
  effects: ({ path }, { workspace }) => ({ writes: [workspace.resolvePath(path)] }),
  preview: async (args, context) => previewChange(createChange(args, context), context),
  run: async (args, context) => changeFile(createChange(args, context), context),
});

/** Returns the path and the last line of a call that goes by line numbers alone. */
export function parseLineEdit(
  given: Record<string, unknown>,
): { path: string; lastLine: number } | undefined {
  try {
    const { path, old_text, end_line } = parseArguments(editTool.spec(), parameters, given);
    return old_text || !end_line ? undefined : { path, lastLine: end_line };
  } catch {
    // Preparing the call fails in the same way, and tells the model.
    return undefined;
  }
}

function createChange(args: EditArgs, { workspace }: ToolContext): Change {
  const path = workspace.resolvePath(args.path);
  const name = workspace.formatPath(path);
  const { old_text = "" } = args;
  const scope: ChangeScope = old_text ? { kind: "text" } : { kind: "lines", range: getRange(args) };

  function update(before: Buffer, mayShow: boolean): NewContent {
    const notebook = parseNotebook(path, before);
    const given = { ...args, old_text, isConfidential: !mayShow };

    const edited =
      scope.kind === "lines"
        ? editLines(before, scope.range, args.new_text)
        : editText(before, notebook ? toNotebookEdit(notebook, given) : given, args);
    if (notebook && !parseNotebook(path, edited.bytes)) {
      const advice = "Give old_text from within one cell, or change it with a script.";
      throw new Error(`That would leave ${name} no valid notebook. ${advice}`);
    }

    const warning = warnOfMixedEncoding(before, args.new_text);
    return { ...edited, text: `Edited ${name}${edited.text}${warning}` };
  }

  return { path, scope, update };
}

/** Nothing is guessed here, as there is no old text to show a guess wrong. */
function getRange({ start_line: first, end_line: last }: EditArgs): LineRange {
  if (!first && !last) {
    throw new Error("Give old_text, or start_line and end_line. For a whole file, use write.");
  }
  if (!first || !last || first < 1 || last < first) {
    const meaning = "the first and the last line to replace, counted from 1";
    throw new Error(`Give both start_line and end_line: ${meaning}.`);
  }

  return { first, last };
}

/** Lines beside `old_text` narrow the search. Models that fill in every argument write 0. */
function getSearchRange({ start_line = 0, end_line = 0 }: EditArgs): LineRange | undefined {
  if (start_line <= 0 && end_line <= 0) return undefined;
  return { first: start_line, last: end_line > 0 ? end_line : Number.POSITIVE_INFINITY };
}

function editText(before: Buffer, replacement: Replacement, args: EditArgs): NewContent {
  const { bytes, count, line } = replaceText(before, replacement, getSearchRange(args));

  const text = count === 1 ? ` at line ${line}.` : ` in ${count} places, from line ${line}.`;
  return { bytes, text, movedFrom: findMovedLine(before, bytes) };
}

function editLines(before: Buffer, range: LineRange, newText: string): NewContent {
  const { bytes, count, hasLinesBelow } = replaceLines(before, range, newText);
  const newRange = { first: range.first, last: range.first + count - 1 };

  const outcome = count === 0 ? "deleted" : `replaced by ${formatLineRange(newRange)}`;
  const text = `: ${formatLineRange(range)} ${outcome}.`;
  if (newRange.last === range.last) return { bytes, text };

  // Among equal lines, such as closing braces, the first difference lies below the edit.
  const next = range.last + 1;
  const movedFrom = Math.min(findMovedLine(before, bytes) ?? next, next);
  const shift = hasLinesBelow ? ` Line ${next} is now line ${newRange.last + 1}.` : "";
  return { bytes, text: text + shift, movedFrom };
}

/** Returns the first line that differs, if the number of lines does. */
function findMovedLine(before: Buffer, after: Buffer): number | undefined {
  const oldText = toRawText(before).content;
  const newText = toRawText(after).content;
  if (countLines(oldText) === countLines(newText)) return undefined;

  return getLineNumber(oldText, measureCommonEnds(oldText, newText).prefix);
}
