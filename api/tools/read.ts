import { type FileHandle, opendir, stat } from "node:fs/promises";
import { basename } from "node:path";
import * as z from "zod";
import { openRegular, readHead } from "../base/regular-file.ts";
import { fitLines } from "../base/truncate.ts";
import { LIMITS } from "../contract/limits.ts";
import { ingestImage } from "../images/ingest.ts";
import { sniffImage } from "../images/sniff.ts";
import { formatPath } from "../workspace/paths.ts";
import { readPage } from "./read-page.ts";
import { encodingOf, isBinary } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "./tool.ts";

const MAX_ENTRIES = 2000;

const parameters = z.object({
  path: z.string().min(1),
  start_line: z.int().optional(),
  end_line: z.int().optional(),
  offset: z.int().optional(),
  limit: z.int().optional(),
});

export const readTool: Tool = defineTool({
  name: "read",
  description: "Read a text file or an image, or list a folder. Lines count from 1.",
  parameters,
  unlisted: ["offset", "limit"],
  parallel: true,
  resumable: true,
  effects: ({ path }, context) => ({ reads: [context.workspace.resolvePath(path)] }),
  run(args, context) {
    const path = context.workspace.resolvePath(args.path);
    return context.workspace.explainErrors(path, async () => {
      if ((await stat(path)).isDirectory()) return { text: await listFolder(path, context) };
      const file = await openRegular(path);
      try {
        return await readOpened(file, path, lineRange(args), context);
      } finally {
        await file.close();
      }
    });
  },
});

interface LineRange {
  first: number;
  last: number;
}

/** `offset` is a first line and `limit` a count of lines. Models write 0 for "from the start", and 0 or -1 for "to the end". */
function lineRange({
  start_line = 0,
  end_line = 0,
  offset = 0,
  limit = 0,
}: z.infer<typeof parameters>): LineRange {
  if (start_line < 0 || offset < 0)
    throw new Error("Lines count from 1. For a file's last lines, execute tail.");
  if (limit < -1) throw new Error("limit is a number of lines. Give 1 or more, or leave it out.");
  const first = start_line || offset || 1;
  if (end_line < -1 || (end_line > 0 && end_line < first)) {
    throw new Error(
      "end_line is before start_line. Give the number of the last line to read, or leave it out.",
    );
  }
  if (offset > 1 && offset !== first)
    throw new Error("offset and start_line differ. Give start_line alone.");
  const ends = [end_line, limit > 0 ? first + limit - 1 : 0].filter((line) => line > 0);
  return { first, last: Math.min(...ends) };
}

async function readOpened(
  file: FileHandle,
  path: string,
  range: LineRange,
  context: ToolContext,
): Promise<ToolResult> {
  const head = await readHead(file, 8192);
  if (sniffImage(head)) return readImage(file, basename(path), context);
  if (isBinary(head)) {
    const start = head.toString("hex", 0, 16).replace(/..\B/g, "$& ");
    const { size } = await file.stat();
    return {
      text: `[A binary file of ${size} bytes, starting ${start}. Inspect it with execute (file, strings, od).]`,
    };
  }
  const { encoding } = encodingOf(head);
  const { signal, config } = context;
  return {
    text: await readPage(file, { ...range, encoding, signal, limit: config.max_tool_output_chars }),
  };
}

async function readImage(
  file: FileHandle,
  name: string,
  context: ToolContext,
): Promise<ToolResult> {
  if (!context.vision)
    throw new Error(`${name} is an image, and you cannot see images. Tell the user if it matters.`);
  if ((await file.stat()).size > LIMITS.image_bytes) {
    throw new Error(
      `${name} is an image over ${LIMITS.image_bytes / 1e6} MB. Make a smaller copy, and read that.`,
    );
  }
  const image = await ingestImage(
    context.sessionDir,
    await file.readFile(),
    name,
    context.config.image,
  );
  return {
    text: `[The image ${image.name}, shown at ${image.width}x${image.height}.]`,
    images: [image],
  };
}

async function listFolder(path: string, { config }: ToolContext): Promise<string> {
  const names: string[] = [];
  for await (const entry of await opendir(path)) {
    if (
      names.push(formatPath(`/${entry.name}`, "/") + (entry.isDirectory() ? "/" : "")) > MAX_ENTRIES
    )
      break;
  }
  const more = "More entries are not shown. Find them with glob.";
  return (
    fitLines(names.sort(), config.max_tool_output_chars, more, names.length > MAX_ENTRIES) ||
    "[The folder is empty.]"
  );
}
