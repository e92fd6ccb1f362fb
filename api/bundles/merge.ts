import { diff3Merge } from "node-diff3";

/** The merge is quadratic in repeated lines; a memory is far shorter than this. */
const MAX_LINES = 5000;

/**
 * Merges both sides' changes to `base`, by line. Undefined when they conflict. Lines that both add
 * under a Changelog heading are no conflict: all of them are kept.
 */
export function mergeText(base: string, mine: string, theirs: string): string | undefined {
  if ([base, mine, theirs].some((text) => splitLines(text).length > MAX_LINES)) return undefined;

  const merged: string[] = [];
  const regions = diff3Merge(splitLines(mine), splitLines(base), splitLines(theirs));
  for (const { ok, conflict } of regions) {
    if (ok) {
      merged.push(...ok);
      continue;
    }

    const { o: baseLines, a: myLines, b: theirLines } = conflict;
    if (baseLines.length > 0 || !endsInChangelog(merged)) return undefined;
    merged.push(...myLines, ...theirLines.filter((line) => !myLines.includes(line)));
  }
  return `${merged.join("\n")}\n`;
}

function splitLines(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}

function endsInChangelog(lines: string[]): boolean {
  const lastHeading = lines.findLast((line) => /^#+ /.test(line)) ?? "";
  return /^#+\s*changelog/i.test(lastHeading);
}
