import type { FileHandle } from "node:fs/promises";
import { basename, join } from "node:path";
import * as z from "zod";
import { readHead } from "../base/regular-file.ts";
import { fitLines } from "../base/truncate.ts";
import { LIMITS } from "../contract/limits.ts";
import { ingestImage } from "../images/ingest.ts";
import { sniffImageFile } from "../images/sniff.ts";
import type { ConfinedFile } from "../workspace/confined-files.ts";
import { formatPath } from "../workspace/paths.ts";
import { MAX_FILE_BYTES } from "./change-file.ts";
import { getOutputLimit } from "./cut-output.ts";
import { explainErrors, inspect, isDenied, listFolder, openFile } from "./file-access.ts";
import type { LineRange } from "./lines.ts";
import { formatNotebook, isNotebookPath, MAX_NOTEBOOK_BYTES, parseNotebook } from "./notebook.ts";
import { type Chunks, readChunks, readPage } from "./read-page.ts";
import { decodeFile, getEncoding, isBinary } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "./tool.ts";
import { recordSighting } from "./unseen-changes.ts";

const MAX_FOLDER_ENTRIES = 2000;
/** How much of a file is looked at to tell what it holds. */
const HEAD_BYTES = 8192;

const parameters = z.object({
  path: z.string().min(1),
  start_line: z.int().optional(),
  end_line: z.int().optional(),
  offset: z.int().optional(),
  limit: z.int().optional(),
});
type ReadArgs = z.infer<typeof parameters>;

/** Shows a page of a text file, an image or a folder's names. */
export const readTool: Tool = defineTool({
  name: "read",
  description:
    "Read a file or an image, or list a folder. Longer texts show each line's number and a tab.",
  parameters,
  unlisted: ["offset", "limit"],
  parallel: true,
  resumable: true,
  effects: ({ path }, { workspace }) => ({ reads: [workspace.resolvePath(path)] }),
  run(args, context) {
    const path = context.workspace.resolvePath(args.path);
    return explainErrors(path, context, () => readPath(path, args, context));
  },
});

/** A result, and the lines that it shows if the file has lines. */
interface Shown extends ToolResult {
  lines?: { first_line: number; last_line?: number };
}

async function readPath(path: string, args: ReadArgs, context: ToolContext): Promise<ToolResult> {
  const { workspace } = context;
  const { stats } = await inspect(path, workspace);
  if (stats.isDirectory()) return { text: await formatFolder(path, context) };

  const file = await openFile(path, "read", workspace);
  try {
    const bytes = await readIfSmall(path, file);
    const { lines, ...result } = await showFile(path, file, bytes, parseLineRange(args), context);
    if (!bytes) return result;

    const facts = { path: workspace.formatPath(file.realPath), by: "read", ...lines };
    return { ...result, seen: await recordSighting(bytes, facts, context) };
  } finally {
    await file.handle.close();
  }
}

/**
 * A file that the tools can change is read whole, so that what is shown and what is recorded as
 * seen are one version. Returns undefined for a larger one, or one that grows as it is read.
 */
async function readIfSmall(
  path: string,
  { handle, stats }: ConfinedFile,
): Promise<Buffer | undefined> {
  if (stats.size > (isNotebookPath(path) ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES)) return undefined;

  const bytes = await readHead(handle, stats.size + 1);
  return bytes.length === stats.size ? bytes : undefined;
}

async function showFile(
  path: string,
  { handle, stats }: ConfinedFile,
  bytes: Buffer | undefined,
  range: LineRange,
  context: ToolContext,
): Promise<Shown> {
  const head = bytes?.subarray(0, HEAD_BYTES) ?? (await readHead(handle, HEAD_BYTES));
  if (await sniffImageFile(handle, head)) return readImage(handle, basename(path), context);
  if (isBinary(head)) return { text: describeBinaryFile(head, stats.size) };
  if (!bytes) return showPage(readChunks(handle, getEncoding(head).encoding), range, context);

  const notebook = parseNotebook(path, bytes);
  return showPage([notebook ? formatNotebook(notebook) : decodeFile(bytes)], range, context);
}

async function showPage(chunks: Chunks, range: LineRange, context: ToolContext): Promise<Shown> {
  const { session, config, signal } = context;
  const usualLimit = getOutputLimit(config);
  const limit = (await session?.getReadLimit()) ?? usualLimit;

  const request = { ...range, limit, lineLimit: usualLimit, signal };
  const { text, lastLine } = await readPage(chunks, request);
  const lines = { first_line: range.first, last_line: lastLine };
  return { text, lines, maxChars: limit > usualLimit ? limit : undefined };
}

/**
 * `offset` is a first line and `limit` a count of lines. Models write 0 for "from the start", and
 * 0 or -1 for "to the end".
 */
function parseLineRange({
  start_line = 0,
  end_line = 0,
  offset = 0,
  limit = 0,
}: ReadArgs): LineRange {
  if (start_line < 0 || offset < 0) {
    throw new Error("Lines count from 1. For a file's last lines, execute tail.");
  }
  if (limit < -1) throw new Error("limit is a number of lines. Give 1 or more, or leave it out.");

  const first = start_line || offset || 1;
  if (end_line < -1 || (end_line > 0 && end_line < first)) {
    throw new Error(
      "end_line is before start_line. Give the number of the last line to read, or leave it out.",
    );
  }
  if (offset > 1 && offset !== first) {
    throw new Error("offset and start_line differ. Give start_line alone.");
  }

  const lastByNumber = end_line > 0 ? end_line : Number.POSITIVE_INFINITY;
  const lastByCount = limit > 0 ? first + limit - 1 : Number.POSITIVE_INFINITY;
  return { first, last: Math.min(lastByNumber, lastByCount) };
}

function describeBinaryFile(head: Buffer, size: number): string {
  const start = head.toString("hex", 0, 16).replace(/..\B/g, "$& ");
  const advice = "Inspect it with execute (file, strings, od).";
  return `[A binary file of ${size} bytes, starting ${start}. ${advice}]`;
}

async function readImage(
  file: FileHandle,
  name: string,
  { vision, sessionDir, config }: ToolContext,
): Promise<ToolResult> {
  if (!vision) {
    throw new Error(`${name} is an image, and you cannot see images. Tell the user if it matters.`);
  }

  const { size } = await file.stat();
  if (size > LIMITS.image_bytes) {
    const limit = LIMITS.image_bytes / 1e6;
    throw new Error(`${name} is an image over ${limit} MB. Make a smaller copy, and read that.`);
  }

  const image = await ingestImage(sessionDir, await file.readFile(), name, config.image);
  const text = `[The image ${image.name}, shown at ${image.width}x${image.height}.]`;
  return { text, images: [image] };
}

async function formatFolder(path: string, context: ToolContext): Promise<string> {
  const entries = await listFolder(path, context.workspace);

  const names: string[] = [];
  for (const { name, isFolder } of entries.slice(0, MAX_FOLDER_ENTRIES)) {
    if (await isDenied(join(path, name), context)) continue;

    const shown = formatPath(`/${name}`, "/");
    names.push(isFolder ? `${shown}/` : shown);
  }

  const note = "More entries are not shown. Find them with glob.";
  const hasMore = entries.length > MAX_FOLDER_ENTRIES;
  const text = fitLines(names.sort(), getOutputLimit(context.config), note, hasMore);
  return text || "[The folder is empty.]";
}
