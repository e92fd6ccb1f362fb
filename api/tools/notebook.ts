// Jupyter notebooks, which the model reads and edits as cells rather than as JSON.
import {
  countOf,
  isObject,
  type Json,
  objectOf,
  objectsOf,
  parseJson,
  textOf,
} from "../base/json.ts";
import { joinEnds } from "../base/truncate.ts";
import { toLf } from "./lines.ts";
import type { Replacement } from "./replace-text.ts";
import { plainText } from "./terminal-text.ts";
import { decodeFile } from "./text-encoding.ts";

/** Plots make a notebook large, and a larger one than this is read as plain text. */
export const MAX_NOTEBOOK_BYTES = 32 * 1024 * 1024;
const MAX_OUTPUT_CHARS = 2000;
/** The space before each line of a cell, where the file has a string for each. */
const SOURCE_INDENT = /"source":\s*\[(\s*)"/;
const EMBEDDED_DATA = /(data:[\w/+.-]+;base64,)[\w+/=]{200,}/g;

export interface Notebook {
  /** The file's text. */
  json: string;
  cells: Json[];
}

export function isNotebookPath(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** Returns undefined for a file that is no notebook, or a damaged one. */
export function parseNotebook(path: string, bytes: Buffer): Notebook | undefined {
  if (!isNotebookPath(path)) return undefined;

  const json = decodeFile(bytes);
  const { cells } = objectOf(parseJson(json));
  return Array.isArray(cells) ? { json, cells: objectsOf(cells) } : undefined;
}

/** Returns each cell's source, and the text of its outputs. Pictures are only named. */
export function formatNotebook({ cells }: Notebook): string {
  if (cells.length === 0) return "[The notebook has no cells.]\n";

  const parts = cells.flatMap((cell, index) => {
    const runNumber = countOf(cell.execution_count);
    const run = runNumber === undefined ? "" : `, run ${runNumber}`;
    const header = `[Cell ${index + 1}: ${textOf(cell.cell_type)}${run}]`;
    const source = joinLines(cell.source).replace(EMBEDDED_DATA, "$1…");
    return [header, source, ...objectsOf(cell.outputs).map(formatOutput)];
  });

  return parts.map((part) => (part.endsWith("\n") ? part : `${part}\n`)).join("");
}

function formatOutput(output: Json): string {
  const others = Object.keys(objectOf(output.data)).filter((type) => type !== "text/plain");
  const header = others.length > 0 ? `[Output; not shown: ${others.join(", ")}]` : "[Output]";

  const text = plainText(getOutputText(output));
  if (text.length <= MAX_OUTPUT_CHARS) return `${header}\n${text}`;

  return `${header}\n${joinEnds(text, "Cut here.", text, MAX_OUTPUT_CHARS)}`;
}

function getOutputText({ output_type, text, data, traceback, ename, evalue }: Json): string {
  if (isObject(data)) return joinLines(data["text/plain"]);
  if (output_type !== "error") return joinLines(text);

  const hasTraceback = Array.isArray(traceback) && traceback.length > 0;
  return hasTraceback ? traceback.map(textOf).join("\n") : `${textOf(ename)}: ${textOf(evalue)}`;
}

/** A notebook keeps a text as one string, or as a list of lines. */
function joinLines(value: unknown): string {
  return Array.isArray(value) ? value.map(textOf).join("") : textOf(value);
}

/**
 * Turns an edit of a cell's source into the same edit of the file's JSON, so that no other byte
 * changes. An edit whose text is in no cell is taken to be of the JSON already.
 */
export function toNotebookEdit({ json, cells }: Notebook, edit: Replacement): Replacement {
  const cell = cells.find(({ source }) => joinLines(source).includes(edit.old_text));
  if (!cell) return edit;

  const indent = toLf(SOURCE_INDENT.exec(json)?.[1] ?? "");
  const lineBreak = Array.isArray(cell.source) ? `\\n",${indent}"` : "\\n";
  const toJson = (text: string): string =>
    text
      .split("\n")
      .map((line) => JSON.stringify(line).slice(1, -1))
      .join(lineBreak);

  return { ...edit, old_text: toJson(edit.old_text), new_text: toJson(edit.new_text) };
}
