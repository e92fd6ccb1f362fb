export interface DiffLine {
  kind: "file" | "hunk" | "added" | "removed" | "same";
  text: string;
  /** In the new file; for a removed line, in the old one. */
  number?: number;
}

/** A unified diff. Each hunk's counts say where it ends, as a removed `-- x` looks like a file's header. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [oldAt, oldLeft, newAt, newLeft] = [0, 0, 0, 0];
  let oldName = "";
  for (const text of diff.replace(/\n$/, "").split("\n")) {
    const hunk = text.match(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/);
    if (hunk) {
      [oldAt, oldLeft, newAt, newLeft] = [
        Number(hunk[1]),
        Number(hunk[2] ?? 1),
        Number(hunk[3]),
        Number(hunk[4] ?? 1),
      ];
      if (lines.at(-1)?.kind !== "file") lines.push({ kind: "hunk", text: "⋯" });
    } else if (text.startsWith("-") && oldLeft > 0) {
      oldLeft--;
      lines.push({ kind: "removed", text, number: oldAt++ });
    } else if (text.startsWith("+") && newLeft > 0) {
      newLeft--;
      lines.push({ kind: "added", text, number: newAt++ });
    } else if (text.startsWith(" ") && newLeft > 0) {
      [oldAt, oldLeft, newLeft] = [oldAt + 1, oldLeft - 1, newLeft - 1];
      lines.push({ kind: "same", text, number: newAt++ });
    } else if (text.startsWith("--- ")) oldName = text.slice(4);
    else if (text.startsWith("+++ ")) {
      const name = text === "+++ /dev/null" ? oldName : text.slice(4);
      lines.push({ kind: "file", text: name.replace(/^[ab]\//, "") });
    } else if (!/^(diff --git|index|(new|deleted) file mode) /.test(text))
      lines.push({ kind: "hunk", text });
  }
  return lines;
}
