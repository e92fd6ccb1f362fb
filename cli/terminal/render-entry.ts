// Lays an entry out as lines of the screen.
import { formatCount } from "../io/output.ts";
import { type Entry, joinParts, MARKS } from "./entries.ts";
import { escapeForLayout, foldBody } from "./fold.ts";
import { Markdown, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "./pi-tui.ts";
import type { Theme, Tone } from "./theme.ts";

export interface Layout {
  theme: Theme;
  width: number;
  unfolded: boolean;
}

const MARGIN_WIDTH = 2;

/** Text is never wrapped narrower than this. On a narrower screen its lines are clipped. */
export const MIN_TEXT_WIDTH = 8;

const DIFF_TONES: Record<string, Tone> = { "+": "good", "-": "bad", "@": "dim" };

// Code and addresses are matched only so that the two patterns after them skip what is inside.
const CODE_BLOCK = /^[ \t]*(?<fence>```|~~~)[\s\S]*?(?:^[ \t]*\k<fence>|(?![\s\S]))/;
const CODE_OR_ADDRESS = /^(?: {4}|\t).*|`[^`\n]*`|:\/\/\S+/;
const NAME_WITH_MARKS = new RegExp(
  `(?<name>${[
    /\b__[a-z]\w*__\b/, // __init__
    /(?<=\w\.?)\*(?=\w)|(?<=\w)\*\*(?=\d)/, // a*b, a.*b and 2**8
    /(?<=\/)\*\*?(?=\/|\.[\w{])/, // src/**/*.ts
    /(?<!\*)\*(?=\.[\w{])/, // *.ts
    /(?<!\S)\*\*\/(?:[\w.-]+\/)*(?:\*\*?(?=[/.])|(?<=\w\/)\*\*)/, // **/*.ts and **/dist/**
  ]
    .map(({ source }) => source)
    .join("|")})`,
);
const IMAGE_START = /(?<image>!\[(?=[^\]\n]{0,500}\]\())/;
const MARKDOWN_PIECES = new RegExp(
  [CODE_BLOCK, CODE_OR_ADDRESS, NAME_WITH_MARKS, IMAGE_START].map(({ source }) => source).join("|"),
  "gm",
);

/** Returns the entry's head, body and footer, with its mark in the margin. No line is too wide. */
export function renderEntry(entry: Entry, layout: Layout): string[] {
  const inner = { ...layout, width: Math.max(MIN_TEXT_WIDTH, layout.width - MARGIN_WIDTH) };
  const lines = [
    ...renderHead(entry, inner),
    ...renderBody(entry, inner),
    ...renderFooter(entry, inner),
  ];

  const paint = layout.theme[entry.tone ?? "plain"];
  const mark = paint(entry.mark ? MARKS[entry.mark].symbol : " ");

  return lines.map((line, index) => {
    // A card's mark is a bar down its whole side.
    const margin = index === 0 || entry.mark === "card" ? mark : " ";
    return clipLine(`${margin} ${line}`, layout.width);
  });
}

/** pi-tui ends the program on a line that is too wide, so every line passes through here. */
export function clipLine(line: string, width: number): string {
  return visibleWidth(line) > width ? truncateToWidth(line, width, "…") : line;
}

function renderHead(
  { title, text, tag, tone = "plain" }: Entry,
  { theme, width }: Layout,
): string[] {
  const paintText = title === undefined ? theme[tone] : theme.plain;
  const parts = [
    title && theme.bold(breakLongLines(escapeForLayout(title))),
    text && paintText(breakLongLines(escapeForLayout(text))),
    tag && theme.dim(` ${escapeForLayout(tag)}`),
  ];

  const head = joinParts(parts, " ");
  return head ? wrapTextWithAnsi(head, width) : [];
}

function renderBody(entry: Entry, layout: Layout): string[] {
  if (entry.format === "markdown") return renderMarkdown(entry.body ?? "", layout);

  const { theme, width, unfolded } = layout;
  const { lines, hiddenCount, showsEnd } = foldBody(entry, unfolded);
  const gutter = entry.format ? theme.dim("│ ") : "";

  const painted = lines.flatMap((line) => {
    const paint = theme[getLineTone(entry, line)];
    return wrap(line, width - visibleWidth(gutter)).map((part) => gutter + paint(part));
  });
  if (hiddenCount === 0) return painted;

  const hint = unfolded ? "" : " (ctrl+o)";
  const more = gutter + theme.dim(`… ${formatCount(hiddenCount, "more line")}${hint}`);
  return showsEnd ? [more, ...painted] : [...painted, more];
}

function getLineTone({ format }: Entry, line: string): Tone {
  if (format === "diff") return DIFF_TONES[line.charAt(0)] ?? "plain";
  return format === "output" ? "dim" : "plain";
}

function renderFooter({ footer = [], body }: Entry, { theme, width }: Layout): string[] {
  const lines = footer.flatMap((line) => wrap(escapeForLayout(line), width)).map(theme.accent);
  return body && lines.length > 0 ? ["", ...lines] : lines;
}

function renderMarkdown(source: string, { theme, width }: Layout): string[] {
  const text = escapeForLayout(source);
  if (source.split("\n").some(isDataLine)) return wrap(text, width);

  try {
    const markdown = new Markdown(keepNamesLiteral(text), 0, 0, theme.markdown);
    return markdown.render(width).map((line) => line.trimEnd());
  } catch (error) {
    // Quotes or lists nested thousands deep overflow the parser's stack, and are shown as they are.
    if (error instanceof RangeError) return wrap(text, width);
    throw error;
  }
}

/** Whether a line is too long to be prose. It would keep the Markdown parser busy for minutes. */
function isDataLine(line: string): boolean {
  return line.length > 10_000 || /(?<!\S)\S{1000}/.test(line);
}

/** Keeps names, sums and globs from being emphasis, and makes an image a link to it. */
function keepNamesLiteral(markdown: string): string {
  return markdown.replace(MARKDOWN_PIECES, (piece, _fence, name?: string, image?: string) => {
    if (image) return "[Image: ";
    if (name) return name.replace(/[_*]/g, "\\$&");
    return piece;
  });
}

function wrap(text: string, width: number): string[] {
  return wrapTextWithAnsi(breakLongLines(text), width);
}

/** Wrapping takes time by the square of a line's length, so a very long one is broken first. */
function breakLongLines(text: string): string {
  return text.replace(/^.{2000,}/gm, (line) =>
    line.replace(/(.{1000,1500}) |(.{1500})/gu, "$1$2\n"),
  );
}
