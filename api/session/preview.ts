const LENGTH = 80;
/** Enough code units for one character more than is shown. */
const ENOUGH = LENGTH * 2 + 2;

/** The first words of what `pick` keeps of each line. It stops early: a prompt may be megabytes, and is folded often. */
function firstWords(text: string, pick: (line: string) => string): string {
  let start = "";
  for (const [line] of text.matchAll(/[^\n]+/g)) {
    for (const [word] of pick(line.trim()).matchAll(/\S+/g)) {
      start += `${start && " "}${word.slice(0, ENOUGH)}`;
      if (start.length >= ENOUGH) return start;
    }
  }
  return start;
}

/** A message on one line. Of a message under a quote, it is the part that was typed. */
export function previewOf(text: string): string {
  const typed = firstWords(text, (line) => (line.startsWith(">") ? "" : line));
  const characters = [...(typed || firstWords(text, (line) => line.replace(/^[> \t]+/, "")))];
  return characters.length > LENGTH
    ? `${characters.slice(0, LENGTH).join("")}…`
    : characters.join("");
}
