const MAX_CHARACTERS = 80;

/** Enough UTF-16 code units for one character more than is shown. */
const MAX_CODE_UNITS = (MAX_CHARACTERS + 1) * 2;

/** Returns the start of a message on one line. Quoted lines count only if there are no others. */
export function createPreview(text: string): string {
  const start = getFirstWords(text, dropQuotedLine) || getFirstWords(text, dropQuoteMarks);

  const characters = [...start];
  if (characters.length <= MAX_CHARACTERS) return start;
  return `${characters.slice(0, MAX_CHARACTERS).join("")}…`;
}

function dropQuotedLine(line: string): string {
  return line.startsWith(">") ? "" : line;
}

function dropQuoteMarks(line: string): string {
  return line.replace(/^[> \t]+/, "");
}

/** Stops early, because a prompt may be megabytes long and a log is folded often. */
function getFirstWords(text: string, filterLine: (line: string) => string): string {
  let start = "";

  for (const [line] of text.matchAll(/[^\n]+/g)) {
    for (const [word] of filterLine(line.trim()).matchAll(/\S+/g)) {
      if (start !== "") start += " ";
      start += word.slice(0, MAX_CODE_UNITS);
      if (start.length >= MAX_CODE_UNITS) return start;
    }
  }
  return start;
}
