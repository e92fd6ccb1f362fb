import * as z from "zod";
import { type Change, changeFile, previewChange } from "./change-file.ts";
import { isBinary, isNotUtf8, toRawText, warnOfMixedEncoding } from "./text-encoding.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const parameters = z.object({
  path: z
    .string()
    .min(1)
    .refine((path) => !path.endsWith("/"), "names a folder; name a file in it"),
  content: z.string(),
});

export const writeTool: Tool = defineTool({
  name: "write",
  description: "Create or overwrite a file. Creates its folders.",
  parameters,
  effects: ({ path }, context) => ({ writes: [context.workspace.resolvePath(path)] }),
  preview: (args, context) =>
    previewChange(context.workspace.resolvePath(args.path), writing(args, context), context),
  run: (args, context) =>
    changeFile(context.workspace.resolvePath(args.path), writing(args, context), context),
});

function writing({ path, content }: z.infer<typeof parameters>, context: ToolContext): Change {
  const name = context.workspace.formatPath(context.workspace.resolvePath(path));
  return (before) => {
    if (before && content.includes("\ufffd") && isNotUtf8(before)) {
      throw new Error(
        `${name} is not UTF-8, and writing \ufffd would destroy the bytes that it stands for. Use edit on the parts between them.`,
      );
    }
    const plain = Buffer.from(content);
    const bytes =
      before && !isBinary(before) && content !== "" ? inStyleOf(before, content) : plain;
    const kept = bytes.equals(plain) ? "" : ", keeping its line endings and encoding";
    const done = `${before ? "Overwrote" : "Created"} ${name} (${bytes.length} bytes${kept}).`;
    return { bytes, text: done + warnOfMixedEncoding(before, content) };
  };
}

/** `read` shows neither a byte-order mark nor CRLF, so a model that rewrites a file cannot be asking to drop them. */
function inStyleOf(before: Buffer, content: string): Buffer {
  const old = toRawText(before);
  const hasMark = old.toBytes("").length > 0;
  const text = hasMark ? content.replace(/^\ufeff/, "") : content;
  const isCrlf = old.content.includes("\r\n") && !/(?<!\r)\n/.test(old.content);
  return old.toBytes(
    old.encode(isCrlf && !text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text),
  );
}
