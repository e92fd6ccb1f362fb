import { type FileHandle, opendir, stat } from "node:fs/promises";
import { basename } from "node:path";
import * as z from "zod";
import { openRegular, readHead } from "../base/regular-file.ts";
import { fitLines } from "../base/truncate.ts";
import { LIMITS } from "../contract/limits.ts";
import { ingestImage } from "../images/ingest.ts";
import { sniffImageFile } from "../images/sniff.ts";
import { formatPath } from "../workspace/paths.ts";
import type { LineRange } from "./lines.ts";
import { readPage } from "./read-page.ts";
import { getEncoding, isBinary } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "./tool.ts";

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
  description: "Read a text file or an image, or list a folder. Lines count from 1.",
  parameters,
  unlisted: ["offset", "limit"],
  parallel: true,
  resumable: true,
  effects: ({ path }, { workspace }) => ({ reads: [workspace.resolvePath(path)] }),
  run(args, context) {
    const path = context.workspace.resolvePath(args.path);
    return context.workspace.explainErrors(path, () => readPath(path, args, context));
  },
});

async function readPath(path: string, args: ReadArgs, context: ToolContext): Promise<ToolResult> {
  const stats = await stat(path);
  if (stats.isDirectory()) return { text: await listFolder(path, context) };

  const file = await openRegular(path);
  try {
    const range = parseLineRange(args);
    const head = await readHead(file, HEAD_BYTES);
    if (await sniffImageFile(path, head)) return await readImage(file, basename(path), context);
    if (isBinary(head)) return { text: describeBinaryFile(head, stats.size) };

    const { encoding } = getEncoding(head);
    const limit = context.config.max_tool_output_chars;
    return { text: await readPage(file, { ...range, encoding, limit, signal: context.signal }) };
  } finally {
    await file.close();
  }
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

async function listFolder(path: string, { config }: ToolContext): Promise<string> {
  const names: string[] = [];
  for await (const entry of await opendir(path)) {
    const name = formatPath(`/${entry.name}`, "/");
    names.push(entry.isDirectory() ? `${name}/` : name);
    if (names.length > MAX_FOLDER_ENTRIES) break;
  }
  if (names.length === 0) return "[The folder is empty.]";

  const note = "More entries are not shown. Find them with glob.";
  const hasMore = names.length > MAX_FOLDER_ENTRIES;
  return fitLines(names.sort(), config.max_tool_output_chars, note, hasMore);
}
