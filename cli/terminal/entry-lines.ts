import { count } from "../output.ts";
import type { Entry } from "./entries.ts";
import { foldBody, inPieces, shown } from "./fold.ts";
import { withLiteralNames } from "./literal-names.ts";
import { Markdown, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "./pi-tui.ts";
import type { Theme, Tone } from "./theme.ts";

export interface Layout {
  theme: Theme;
  width: number;
  unfolded: boolean;
}

const DIFF_TONES: Record<string, Tone> = { "+": "good", "-": "bad", "@": "dim" };

/** The library ends the program on a line that is too wide, so every line passes here. */
export function clip(line: string, width: number): string {
  return visibleWidth(line) > width ? truncateToWidth(line, width, "…") : line;
}

const wrap = (text: string, width: number): string[] => wrapTextWithAnsi(inPieces(text), width);

/** A line of data, which is no prose and would keep the parser busy for minutes. */
const isData = (line: string): boolean => line.length > 10_000 || /(?<!\S)\S{1000}/.test(line);

function headLines({ title, text, tag, tone }: Entry, { theme, width }: Layout): string[] {
  const textTone = title === undefined ? (tone ?? "plain") : "plain";
  const parts = [
    title && theme.bold(inPieces(shown(title))),
    text && theme[textTone](inPieces(shown(text))),
    tag && theme.dim(` ${shown(tag)}`),
  ].filter(Boolean);
  return parts.length > 0 ? wrapTextWithAnsi(parts.join(" "), width) : [];
}

function markdownLines(text: string, { theme, width }: Layout): string[] {
  if (text.split("\n").some(isData)) return wrap(shown(text), width);
  try {
    return new Markdown(withLiteralNames(shown(text)), 0, 0, theme.markdown)
      .render(width)
      .map((line) => line.trimEnd());
  } catch (error) {
    // Quotes or lists nested thousands deep overflow the parser's stack. They can still be read as they are.
    if (!(error instanceof RangeError)) throw error;
    return wrap(shown(text), width);
  }
}

function bodyLines(entry: Entry, layout: Layout): string[] {
  const { theme, width, unfolded } = layout;
  const { body, format } = entry;
  if (format === "markdown") return markdownLines(body ?? "", layout);
  const { lines, hidden, fromEnd } = foldBody(entry, unfolded);
  const gutter = format ? theme.dim("│ ") : "";
  const painted = lines.flatMap((line) => {
    const tone =
      format === "diff" ? (DIFF_TONES[line.charAt(0)] ?? "plain") : format ? "dim" : "plain";
    return wrap(line, width - visibleWidth(gutter)).map((part) => gutter + theme[tone](part));
  });
  if (hidden === 0) return painted;
  const more = gutter + theme.dim(`… ${count(hidden, "more line")}${unfolded ? "" : " (ctrl+o)"}`);
  return fromEnd ? [more, ...painted] : [...painted, more];
}

function footLines({ foot = [], body }: Entry, { theme, width }: Layout): string[] {
  const lines = foot.flatMap((line) => wrap(shown(line), width)).map((line) => theme.accent(line));
  return body && lines.length > 0 ? ["", ...lines] : lines;
}

/** An entry as lines of the screen: its mark in the margin, its head, its body, then its foot. */
export function entryLines(entry: Entry, layout: Layout): string[] {
  const inner = { ...layout, width: Math.max(8, layout.width - 2) };
  const mark = layout.theme[entry.tone ?? "plain"](entry.mark ?? " ");
  return [...headLines(entry, inner), ...bodyLines(entry, inner), ...footLines(entry, inner)].map(
    (line, index) =>
      clip(`${index === 0 || entry.mark === "▌" ? mark : " "} ${line}`, layout.width),
  );
}
