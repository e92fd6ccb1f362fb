import { diff3Merge } from "node-diff3";

/** The merge is quadratic in repeated lines; a memory is far shorter than this. */
const MAX_LINES = 5000;

/** Both sides' changes to `base`, or undefined when they conflict. */
export function mergeText(base: string, mine: string, theirs: string): string | undefined {
  const linesOf = (text: string): string[] => text.replace(/\n$/, "").split("\n");
  if ([base, mine, theirs].some((text) => linesOf(text).length > MAX_LINES)) return undefined;
  const merged: string[] = [];
  for (const { ok, conflict } of diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs))) {
    if (ok) merged.push(...ok);
    else if (
      conflict.o.length === 0 &&
      /^#+\s*changelog/i.test(merged.findLast((line) => /^#+ /.test(line)) ?? "")
    ) {
      merged.push(...conflict.a, ...conflict.b.filter((line) => !conflict.a.includes(line)));
    } else return undefined;
  }
  return `${merged.join("\n")}\n`;
}
