// Text from users, models and tools stays text, wherever the command line puts it.

/** Control characters other than tab and newline, and characters that reorder or break a line. */
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const TSV_ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

function escapeControls(text: string): string {
  return text.replace(CONTROL_CHARACTERS, (character) => {
    const hex = character.charCodeAt(0).toString(16);
    return `\\u${hex.padStart(4, "0")}`;
  });
}

/** Shows as `\u001b` each character that a terminal would obey. Tabs and newlines stay. */
export function escapeForTerminal(text: string): string {
  return escapeControls(text.replaceAll("\r\n", "\n"));
}

/** Escapes text for a terminal, with a space in place of each line break or tab. */
export function toOneLine(text: string): string {
  const joined = text.replace(/\s+/g, (gap) => (/[\t\n\r]/.test(gap) ? " " : gap));
  return escapeForTerminal(joined.trim());
}

/** Returns one row of TSV, whatever the fields hold. */
export function formatTsvLine(fields: readonly string[]): string {
  return fields
    .map((field) => field.replace(/[\\\t\n\r]/g, (found) => TSV_ESCAPES[found] ?? found))
    .map(escapeControls)
    .join("\t");
}

/** Returns one line of JSON that is safe on a terminal and parses back to `value`. */
export function formatJsonLine(value: unknown): string {
  return escapeControls(JSON.stringify(value));
}

export { formatShellCommand } from "../local.ts";
