// Tells the model why its `old_text` is not in a file.
import { getLineNumber, removeLineNumber } from "./lines.ts";
import { foldLookAlikes, quoteExactly } from "./look-alikes.ts";

const MAX_COMPARED_LINES = 20;
const MAX_QUOTED_CHARS = 1500;
/** Folding a larger file would hold up the worker's other sessions. */
const MAX_FOLDED_CHARS = 2 * 1024 * 1024;

/** Returns the advice on a text that `file` does not hold. Both have LF line endings. */
export function explainMismatch(file: string, wanted: string): string {
  if (wanted.includes("\ufffd")) {
    return "\ufffd stands for bytes that are not UTF-8: choose old_text without it.";
  }

  const lines = wanted.split("\n");
  const unnumbered = lines.map(removeLineNumber).join("\n");
  if (unnumbered.trim() !== "" && file.includes(unnumbered)) {
    return "Leave out the number and the tab that read puts before each line.";
  }

  return describeLookAlike(file, wanted) ?? describePartialMatch(file, lines);
}

function describeLookAlike(file: string, wanted: string): string | undefined {
  if (file.length > MAX_FOLDED_CHARS) return undefined;

  const lines = file.split("\n");
  const foldedFile = lines.map(foldLookAlikes).join("\n");
  const wantedLines = wanted.trim().split("\n").map(foldLookAlikes);
  const foldedWanted = wantedLines.join("\n");
  const offset = foldedFile.indexOf(foldedWanted);
  if (foldedWanted === "" || offset < 0) return undefined;

  const first = getLineNumber(foldedFile, offset);
  const actual = lines.slice(first - 1, first - 1 + wantedLines.length).join("\n");
  const cause = `Part of it is at line ${first}, with other spacing or look-alike characters`;
  if (actual.length > MAX_QUOTED_CHARS) return `${cause}. Edit there by start_line and end_line.`;

  return `${cause}. As a JSON string, the file has: ${quoteExactly(actual)}`;
}

function describePartialMatch(file: string, wantedLines: string[]): string {
  const [longest] = wantedLines
    .slice(0, MAX_COMPARED_LINES)
    .map((line) => line.trim())
    .filter((line) => line.length > 3 && file.includes(line))
    .sort((a, b) => b.length - a.length);
  if (longest === undefined) return "Read the file again, and copy the text exactly.";

  const line = getLineNumber(file, file.indexOf(longest));
  const advice = "Read the file there, and copy the text exactly, with its spaces and tabs.";
  return `Part of it is at line ${line}. ${advice}`;
}
