// Puts other people's text into a Markdown document, where it must not pass for the document's own
// headings and quotes, nor be HTML. Renderers disagree on many cases, so this does not predict one:
// it lets a few plain forms through, and escapes whatever could begin any other.

const OPENING_FENCE = /^( *)(`{3,}(?!.*`)|~{3,})\s*([\w+#.-]*)/;
const CLOSING_FENCE = /^ *(`{3,}|~{3,})\s*$/;
const TABLE_RULE = /^(?=.*-)(?=.*[|:])[ \t|:-]+$/m;

/** The indentation and list markers that come before a line's content. */
const LIST_MARKERS = /^(?:[ \t]|(?:[-+*]|\d{1,9}[.)])(?=[ \t]))*/;
/** What begins a heading, a quote or a fence, or makes a heading of the line above. */
const BLOCK_START = /^(?:#{1,6}(?:\s|$)|>|~~~|=+\s*$|-+\s*$)/;

const INLINE = new RegExp(
  [
    /\\[!-/:-@[-`{-~]/,
    // A code span at the start of a word, so that no bare URL can take its first backtick.
    /(?<=(?:^|[ \t])[(*_"]{0,4})(?<ticks>`{1,3})[^`]+\k<ticks>(?!`)/,
    // A plain link to the web. An image is none: showing it would call its host.
    /(?<!!)\[[^[\]<`\\]+\]\(https?:\/\/[^\s()<`\\[\]]+\)/,
    /[`<[]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Returns the text as one line that Markdown shows as it is. */
export function escapeLine(text: string): string {
  const escaped = text.replace(/\s+/g, " ").replace(/[\\`*_[\]>#|~&]/g, "\\$&");

  // A backslash would not do, since a bare URL before it takes that as its last character.
  return escaped.replaceAll("<", "&lt;");
}

/** Returns a code block whose fence nothing in the text can close. */
export function formatCode(text: string, language = ""): string {
  const runs: string[] = text.match(/`{3,}/g) ?? [];
  const longestRun = runs.reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** Keeps a message's lists, tables, emphasis, code and links to the web. All else becomes text. */
export function formatProse(text: string): string {
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .values();
  const mayHaveTable = TABLE_RULE.test(text);
  const output: string[] = [];

  for (const line of lines) {
    const [, indent = "", fence, language] = OPENING_FENCE.exec(line) ?? [];

    // A block moves to the margin, where nothing but its own fence can end it.
    if (fence) output.push(formatCode(readCode(lines, fence, indent.length), language));
    else output.push(escapeProseLine(line, mayHaveTable));
  }
  return output.join("\n");
}

/** Takes the lines of a code block, up to its closing fence or the end of the text. */
function readCode(lines: Iterator<string>, fence: string, indent: number): string {
  const indentation = new RegExp(`^ {0,${indent}}`);
  const code: string[] = [];

  for (let line = lines.next(); !line.done; line = lines.next()) {
    const depth = line.value.search(/[^ ]/);
    const isClosing = depth < indent + 4 && CLOSING_FENCE.exec(line.value)?.[1]?.startsWith(fence);
    if (isClosing) break;

    code.push(`${line.value.replace(indentation, "")}\n`);
  }
  return code.join("");
}

function escapeProseLine(line: string, mayHaveTable: boolean): string {
  // Under a paragraph, even an empty list item is a heading's underline.
  const markers = /^\s*-\s*$/.test(line) ? "" : (LIST_MARKERS.exec(line)?.[0] ?? "");
  const content = line.slice(markers.length);
  const escaped = escapeInline(content, mayHaveTable);

  const startsBlock = BLOCK_START.test(content.trimStart());
  return startsBlock ? `${markers}\\${escaped.trimStart()}` : markers + escaped;
}

function escapeInline(text: string, mayHaveTable: boolean): string {
  return text.replace(INLINE, (found) => {
    if (found === "<" || found === "\\<") return "&lt;";
    if (found.length === 1) return `\\${found}`;

    // A table is cut into cells first, which would leave the halves of a code span as Markdown.
    const spansCells = mayHaveTable && found[0] !== "\\" && /(?<!\\)\||\\\\\|/.test(found);
    return spansCells ? found.replace(/[\\`[]/g, "\\$&").replaceAll("<", "&lt;") : found;
  });
}
