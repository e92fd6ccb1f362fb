export interface DiffLine {
  kind: "file" | "hunk" | "added" | "removed" | "same";
  text: string;
  /** In the new file; for a removed line, in the old one. */
  number?: number;
}

/** Where a hunk has got to on one side of the diff, and how many lines that side has left. */
interface Position {
  line: number;
  left: number;
}

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const GIT_HEADER = /^(diff --git|index|(new|deleted) file mode) /;

/**
 * Parses a unified diff. Each hunk's counts say where it ends, because a removed line `-- x` looks
 * like a file's header.
 */
export function parseDiff(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let before: Position = { line: 0, left: 0 };
  let after: Position = { line: 0, left: 0 };
  let oldName = "";

  for (const text of diff.replace(/\n$/, "").split("\n")) {
    const hunk = HUNK_HEADER.exec(text);
    if (hunk) {
      before = { line: Number(hunk[1]), left: Number(hunk[2] ?? 1) };
      after = { line: Number(hunk[3]), left: Number(hunk[4] ?? 1) };
      if (lines.at(-1)?.kind !== "file") lines.push({ kind: "hunk", text: "⋯" });
    } else if (text.startsWith("-") && before.left > 0) {
      lines.push({ kind: "removed", text, number: advance(before) });
    } else if (text.startsWith("+") && after.left > 0) {
      lines.push({ kind: "added", text, number: advance(after) });
    } else if (text.startsWith(" ") && after.left > 0) {
      advance(before);
      lines.push({ kind: "same", text, number: advance(after) });
    } else if (text.startsWith("--- ")) {
      oldName = text.slice(4);
    } else if (text.startsWith("+++ ")) {
      const name = text === "+++ /dev/null" ? oldName : text.slice(4);
      lines.push({ kind: "file", text: name.replace(/^[ab]\//, "") });
    } else if (!GIT_HEADER.test(text)) {
      lines.push({ kind: "hunk", text });
    }
  }
  return lines;
}

export function countLines(lines: DiffLine[]): { added: number; removed: number } {
  const count = (wanted: string): number => lines.filter(({ kind }) => kind === wanted).length;
  return { added: count("added"), removed: count("removed") };
}

/** Returns the number of the line that it passes. */
function advance(position: Position): number {
  position.left--;
  return position.line++;
}
