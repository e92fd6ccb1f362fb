// Describes a change to a file: as a diff for people, and in a few lines for the model.
import { fitLines, headOf } from "../base/truncate.ts";
import { countLines, numberLine } from "./lines.ts";
import { decodeFile, isBinary } from "./text-encoding.ts";
import { findChangedStretch, unifiedDiff } from "./unified-diff.ts";

const MAX_SHOWN_CHARS = 1500;
const MAX_SHOWN_LINE_CHARS = 200;
/** A file that gets shorter by fewer lines than this is not remarked on. */
const NOTABLE_SHRINKAGE = 3;
const HUNK_HEADER = /^@@ -\S+ \+(\d+)/;
/** Comments such as "// ... existing code ..." and "# The rest of the file is unchanged". */
const PLACEHOLDERS = [
  /^\W{0,40}(\.\.\.|…)(?=\s).{0,60}\b(rest|remaining|existing|unchanged|same|omitted|previous)\b/im,
  /^\W{1,40}(the )?(rest|remainder) of\b.{0,60}\b(unchanged|same|omitted|here)\b/im,
];

/** Returns the unified diff between two versions of a file, which is empty if they are equal. */
export async function diffFile(
  name: string,
  before: Buffer | undefined,
  after: Buffer,
): Promise<string> {
  if (before?.equals(after)) return "";
  if (isBinary(after) || (before && isBinary(before))) return `Binary file ${name} differs\n`;

  return unifiedDiff(name, before && decodeFile(before), decodeFile(after));
}

/** Returns the lines that a diff adds and those around them, numbered as `read` would. */
export function formatChangedLines(diff: string): string {
  const shown: string[] = [];
  let number: number | undefined;

  for (const line of diff.split(/\r?\n/)) {
    const start = HUNK_HEADER.exec(line)?.[1];
    if (start !== undefined) {
      if (shown.length > 0) shown.push("--");
      number = Number(start);
    } else if (number !== undefined && /^[ +]/.test(line)) {
      shown.push(numberLine(number++, shorten(line.slice(1))));
    }
  }

  return fitLines(shown, MAX_SHOWN_CHARS, "More lines changed.", false);
}

function shorten(line: string): string {
  const start = headOf(line, MAX_SHOWN_LINE_CHARS).replaceAll("\0", "\ufffd");
  return line.length > MAX_SHOWN_LINE_CHARS ? `${start}…` : start;
}

/** Returns a sentence on the lines that a change took away, if the model may not have meant to. */
export function describeLostLines(before: Buffer, after: Buffer): string {
  if (isBinary(before)) return "";

  const oldText = decodeFile(before);
  const { removed, added } = findChangedStretch(oldText, decodeFile(after));
  const shrinkage = countLines(removed) - countLines(added);
  const hasPlaceholder = PLACEHOLDERS.some((form) => form.test(added) && !form.test(removed));
  if (shrinkage < NOTABLE_SHRINKAGE && !hasPlaceholder) return "";

  const lost = countLostLines(removed, added);
  if (lost === 0) return "";

  const count = lost === 1 ? "1 line" : `${lost} lines`;
  const loss = ` Removed ${count} of the ${countLines(oldText)} that it had.`;
  if (!hasPlaceholder) return loss;

  const warning = "A comment that stands for them does not keep them.";
  return `${loss} ${warning} If you meant to keep them, put them back.`;
}

/** Counts the lines of `removed` that `added` does not have anywhere. */
function countLostLines(removed: string, added: string): number {
  const available = new Map<string, number>();
  for (const line of added.split(/\r?\n/, countLines(added))) {
    available.set(line, (available.get(line) ?? 0) + 1);
  }

  let lost = 0;
  for (const line of removed.split(/\r?\n/, countLines(removed))) {
    const left = available.get(line) ?? 0;
    if (left > 0) available.set(line, left - 1);
    else lost++;
  }
  return lost;
}
