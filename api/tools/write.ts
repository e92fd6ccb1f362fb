import * as z from "zod";
import { type Change, changeFile, type NewContent, previewChange } from "./change-file.ts";
import { isBinary, isNotUtf8, toRawText, warnOfMixedEncoding } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const parameters = z.object({
  path: z
    .string()
    .min(1)
    .refine((path) => !path.endsWith("/"), "names a folder; name a file in it"),
  content: z.string(),
});
type WriteArgs = z.infer<typeof parameters>;

/** Creates a file, or replaces all of its content. */
export const writeTool: Tool = defineTool({
  name: "write",
  description: "Create or overwrite a file. Creates its folders.",
  parameters,
  effects: ({ path }, { workspace }) => ({ writes: [workspace.resolvePath(path)] }),
  preview: (args, context) => previewChange(createChange(args, context), context),
  run: (args, context) => changeFile(createChange(args, context), context),
});

function createChange(args: WriteArgs, { workspace }: ToolContext): Change {
  const path = workspace.resolvePath(args.path);
  const name = workspace.formatPath(path);

  return {
    path,
    scope: { kind: "file" },
    update: (before) => overwrite(name, before, args.content),
    create() {
      const bytes = Buffer.from(args.content);
      return { bytes, text: `Created ${name} (${bytes.length} bytes).` };
    },
  };
}

function overwrite(name: string, before: Buffer, content: string): NewContent {
  if (content.includes("\ufffd") && isNotUtf8(before)) {
    const problem = "writing \ufffd would destroy the bytes that it stands for";
    throw new Error(`${name} is not UTF-8, and ${problem}. Use edit on the parts between them.`);
  }

  const plain = Buffer.from(content);
  const bytes = content === "" || isBinary(before) ? plain : encodeLike(before, content);

  const kept = bytes.equals(plain) ? "" : ", keeping its line endings and encoding";
  const warning = warnOfMixedEncoding(before, content);
  return { bytes, text: `Overwrote ${name} (${bytes.length} bytes${kept}).${warning}` };
}

/** `read` shows neither a byte-order mark nor CRLF, so the model cannot be asking to drop them. */
function encodeLike(before: Buffer, content: string): Buffer {
  const old = toRawText(before);
  let text = content;

  const hasMark = old.toBytes("").length > 0;
  if (hasMark) text = text.replace(/^\ufeff/, "");

  const isAllCrlf = old.content.includes("\r\n") && !/(?<!\r)\n/.test(old.content);
  if (isAllCrlf && !text.includes("\r\n")) text = text.replaceAll("\n", "\r\n");

  return old.toBytes(old.encode(text));
}
