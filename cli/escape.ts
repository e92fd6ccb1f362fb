// Text from users, models and tools stays text, wherever the command line puts it.

/** Control characters but tab and newline, and those that reorder or break a line. */
const ACTIVE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Shows what a terminal would otherwise obey. */
export function forTerminal(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(ACTIVE, escaped);
}

export function oneLine(text: string): string {
  return forTerminal(text.replace(/\s+/g, (gap) => (/[\t\n\r]/.test(gap) ? " " : gap)).trim());
}

const TSV: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

export function tsvLine(fields: readonly string[]): string {
  return fields
    .map((field) => field.replace(/[\\\t\n\r]/g, (c) => TSV[c] ?? c).replace(ACTIVE, escaped))
    .join("\t");
}

export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(ACTIVE, escaped);
}

/** A command that bash, zsh and fish all read back as these words. */
export function shellLine(words: readonly string[]): string {
  const quoted = (word: string): string => `'${word.replace(/['\\]/g, "'\\$&'")}'`;
  return words
    .map((word) => (/^[\w./:,+-][\w./:,+@=-]*$/.test(word) ? word : quoted(word)))
    .join(" ");
}
