import {
  copyLineEndings,
  countLines,
  createEndingFinder,
  findLineStart,
  type LineRange,
  toLf,
} from "./lines.ts";
import { isBinary, isNotUtf8, toRawText } from "./text-encoding.ts";

export interface ReplacedLines {
  bytes: Buffer;
  /** How many lines now stand in their place. */
  count: number;
  hasLinesBelow: boolean;
}

/** Replaces whole lines, and changes no other byte. Empty text deletes them. */
export function replaceLines(bytes: Buffer, range: LineRange, text: string): ReplacedLines {
  if (isBinary(bytes)) {
    throw new Error("This is a binary file, which has no lines. Change it with execute.");
  }

  const { content, encode, toBytes } = toRawText(bytes);
  const total = countLines(content);
  if (total === 0) throw new Error("The file is empty. Use write.");
  if (range.last > total) {
    const advice = `Read it again, and give lines up to ${total}.`;
    throw new Error(`The file ends at line ${total}. ${advice}`);
  }

  const start = findLineStart(content, range.first);
  const end = findLineStart(content, range.last + 1);
  const old = content.slice(start, end);
  if (text.includes("\ufffd") && isNotUtf8(toBytes(old))) {
    const problem = "\ufffd stands for bytes that are not UTF-8, and would destroy them";
    throw new Error(`${problem}. Use old_text between them.`);
  }

  // A newline at the end of `text` only ends its last line.
  const lines = text === "" ? [] : toLf(encode(text)).replace(/\n$/, "").split("\n");
  const lastEnding = lines.length > 0 && old.endsWith("\n") ? "\n" : "";
  const usualEnding = createEndingFinder(content)(end - 1);
  const inserted = copyLineEndings(lines.join("\n") + lastEnding, old, usualEnding);
  if (inserted === old) throw new Error("Those lines already hold new_text. Read the file again.");

  return {
    bytes: toBytes(content.slice(0, start) + inserted + content.slice(end)),
    count: lines.length,
    hasLinesBelow: range.last < total,
  };
}
