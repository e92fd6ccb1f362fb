import {
  type Lines,
  lineAt,
  lineEndings,
  startOfLine,
  withEndings,
  withLf,
} from "./replace-text.ts";
import { codeUnits, isBinary, isNotUtf8 } from "./text-encoding.ts";

export interface ReplacedLines {
  bytes: Buffer;
  /** How many lines now stand in their place. */
  count: number;
  /** Whether any lines follow them. */
  followed: boolean;
}

/** Replaces whole lines, counted as `read` counts them, and changes no other byte. Empty text deletes them. */
export function replaceLines(bytes: Buffer, { first, last }: Lines, text: string): ReplacedLines {
  if (isBinary(bytes))
    throw new Error("This is a binary file, which has no lines. Change it with execute.");
  const { content, from, toBytes } = codeUnits(bytes);
  if (content === "") throw new Error("The file is empty. Use write.");
  const total = lineAt(content, content.length - 1);
  if (last > total)
    throw new Error(
      `The file ends at line ${total}. Read it again, and give lines up to ${total}.`,
    );
  const [start, end] = [startOfLine(content, first), startOfLine(content, last + 1)];
  const old = content.slice(start, end);
  if (text.includes("\ufffd") && isNotUtf8(toBytes(old))) {
    throw new Error(
      "\ufffd stands for bytes that are not UTF-8, and would destroy them. Use old_text between them.",
    );
  }

  // A newline at the end of `text` only ends its last line.
  const lines = text === "" ? [] : withLf(from(text)).replace(/\n$/, "").split("\n");
  const ending = lines.length > 0 && old.endsWith("\n") ? "\n" : "";
  const fresh = withEndings(lines.join("\n") + ending, old, lineEndings(content)(end - 1));
  if (fresh === old) throw new Error("Those lines already hold new_text. Read the file again.");
  const changed = toBytes(content.slice(0, start) + fresh + content.slice(end));
  return { bytes: changed, count: lines.length, followed: last < total };
}
