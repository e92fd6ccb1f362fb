// Compares two versions of a text, in bounded time and size.
import { type StructuredPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { findLineEnd, getLineNumber, measureCommonEnds } from "./lines.ts";

const CONTEXT_LINES = 3;
const MAX_DIFF_CHARS = 64 * 1024;
/** Only this much of the changed stretch of each version is compared. */
const MAX_COMPARED_CHARS = 1024 * 1024;
/** Up to this many differing lines are found without yielding to other work. */
const QUICK_EDIT_LENGTH = 200;
const TIME_LIMIT_MS = 500;

type Hunk = StructuredPatchHunk;

/** Returns a unified diff, which says so if it is cut. `before` is undefined for a new file. */
export async function unifiedDiff(
  name: string,
  before: string | undefined,
  after: string,
): Promise<string> {
  const { removed, added, linesAbove } = findChangedStretch(before ?? "", after);
  const formatRange = (start: number, count: number): string =>
    `${linesAbove + start - (count === 0 ? 1 : 0)},${count}`;

  const oldName = before === undefined ? "/dev/null" : prefixName("a", name);
  const lines = [`--- ${oldName}`, `+++ ${prefixName("b", name)}`];
  for (const hunk of await findHunks(removed, added)) {
    const oldRange = formatRange(hunk.oldStart, hunk.oldLines);
    const newRange = formatRange(hunk.newStart, hunk.newLines);
    lines.push(`@@ -${oldRange} +${newRange} @@`, hunk.lines.join("\n"));
  }

  const diff = `${lines.join("\n")}\n`;
  const isAllCompared = Math.max(removed.length, added.length) <= MAX_COMPARED_CHARS;
  if (isAllCompared && diff.length <= MAX_DIFF_CHARS) return diff;

  return `${diff.slice(0, diff.lastIndexOf("\n", MAX_DIFF_CHARS))}\n[The diff is cut here.]\n`;
}

/** An absolute or a quoted name gets no prefix. */
function prefixName(prefix: string, name: string): string {
  return /^["/]/.test(name) ? name : `${prefix}/${name}`;
}

/** Returns each version's lines from the first difference to the last, with their context. */
export function findChangedStretch(
  before: string,
  after: string,
): { removed: string; added: string; linesAbove: number } {
  const { prefix, suffix } = measureCommonEnds(before, after);

  let breakAbove = prefix;
  let end = before.length - suffix;
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    breakAbove = breakAbove > 0 ? before.lastIndexOf("\n", breakAbove - 1) : -1;
    end = findLineEnd(before, end);
  }

  const start = breakAbove + 1;
  const charsBelow = before.length - end;
  return {
    removed: before.slice(start, end),
    added: after.slice(start, after.length - charsBelow),
    linesAbove: getLineNumber(before, start) - 1,
  };
}

async function findHunks(removed: string, added: string): Promise<Hunk[]> {
  const before = removed.slice(0, MAX_COMPARED_CHARS);
  const after = added.slice(0, MAX_COMPARED_CHARS);
  if (before === "" && after === "") return [];
  if (before === "" || after === "") return [createWholeHunk(before, after)];

  const context = CONTEXT_LINES;
  const quickOptions = { context, maxEditLength: QUICK_EDIT_LENGTH };
  const quick = structuredPatch("", "", before, after, "", "", quickOptions);
  if (quick) return quick.hunks;

  // With a callback the library yields between steps, which is slower.
  const slow = await new Promise<StructuredPatch | undefined>((callback) => {
    structuredPatch("", "", before, after, "", "", { context, timeout: TIME_LIMIT_MS, callback });
  });
  return slow?.hunks ?? [createWholeHunk(before, after)];
}

/** Returns a hunk that removes all of `before` and adds all of `after`. */
function createWholeHunk(before: string, after: string): Hunk {
  return {
    oldStart: 1,
    oldLines: splitLines(before).length,
    newStart: 1,
    newLines: splitLines(after).length,
    lines: [...markLines("-", before), ...markLines("+", after)],
  };
}

function markLines(sign: string, text: string): string[] {
  const lines = splitLines(text).map((line) => sign + line);
  if (text !== "" && !text.endsWith("\n")) lines.push("\\ No newline at end of file");
  return lines;
}

function splitLines(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n", MAX_DIFF_CHARS);
}
