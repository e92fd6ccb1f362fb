import { structuredPatch } from "diff";
import { sharedEnds } from "./replace-text.ts";

const CONTEXT_LINES = 3;
const MAX_DIFF_CHARS = 64 * 1024;
/** Only this much of the changed stretch of each version is compared. */
const MAX_COMPARED_CHARS = 1024 * 1024;
const PATIENCE_MS = 500;

/** A unified diff, in bounded time and size. `before` is undefined for a new file. */
export async function unifiedDiff(
  name: string,
  before: string | undefined,
  after: string,
): Promise<string> {
  const old = before ?? "";
  const { lead, trail } = sharedEnds(old, after);
  let start = lead;
  for (let n = 0; n <= CONTEXT_LINES && start >= 0; n++)
    start = start > 0 ? old.lastIndexOf("\n", start - 1) : -1;
  start++;
  let end = old.length - trail;
  for (let n = 0; n <= CONTEXT_LINES; n++) end = old.indexOf("\n", end) + 1 || old.length;
  let skipped = 0;
  for (let at = old.indexOf("\n"); at >= 0 && at < start; at = old.indexOf("\n", at + 1)) skipped++;
  const removed = old.slice(start, end);
  const added = after.slice(start, after.length - (old.length - end));

  const prefix = (side: string): string => (/^["/]/.test(name) ? name : `${side}/${name}`);
  const lines = [`--- ${before === undefined ? "/dev/null" : prefix("a")}`, `+++ ${prefix("b")}`];
  const range = (first: number, count: number): string =>
    `${skipped + first - (count === 0 ? 1 : 0)},${count}`;
  for (const hunk of await hunksBetween(removed, added)) {
    lines.push(
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    );
    lines.push(hunk.lines.join("\n"));
  }
  const diff = `${lines.join("\n")}\n`;
  const isWhole =
    diff.length <= MAX_DIFF_CHARS && Math.max(removed.length, added.length) <= MAX_COMPARED_CHARS;
  return isWhole
    ? diff
    : `${diff.slice(0, diff.lastIndexOf("\n", MAX_DIFF_CHARS))}\n[The diff is cut here.]\n`;
}

async function hunksBetween(removed: string, added: string): Promise<Hunk[]> {
  const [old, now] = [removed.slice(0, MAX_COMPARED_CHARS), added.slice(0, MAX_COMPARED_CHARS)];
  if (old === "" || now === "") return old === now ? [] : [wholeHunk(old, now)];
  const context = CONTEXT_LINES;
  // With a callback the library yields between steps, which is slow; most changes need only a few steps.
  const patch =
    structuredPatch("", "", old, now, "", "", { context, maxEditLength: 200 }) ??
    (await new Promise<{ hunks: Hunk[] } | undefined>((callback) => {
      structuredPatch("", "", old, now, "", "", { context, timeout: PATIENCE_MS, callback });
    }));
  return patch?.hunks ?? [wholeHunk(old, now)];
}

interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

function wholeHunk(old: string, now: string): Hunk {
  const split = (text: string): string[] =>
    text === "" ? [] : text.replace(/\n$/, "").split("\n", MAX_DIFF_CHARS);
  const marked = (sign: string, text: string): string[] => [
    ...split(text).map((line) => sign + line),
    ...(text === "" || text.endsWith("\n") ? [] : ["\\ No newline at end of file"]),
  ];
  const lines = [...marked("-", old), ...marked("+", now)];
  return {
    oldStart: 1,
    oldLines: split(old).length,
    newStart: 1,
    newLines: split(now).length,
    lines,
  };
}
