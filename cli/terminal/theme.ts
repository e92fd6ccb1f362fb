import { highlighter } from "./highlight.ts";
import type { MarkdownTheme, SelectListTheme } from "./pi-tui.ts";

export type Paint = (text: string) => string;
export type Tone = "plain" | "dim" | "accent" | "good" | "warn" | "bad";

export interface Theme extends Record<Tone, Paint> {
  bold: Paint;
  markdown: MarkdownTheme;
  list: SelectListTheme;
}

const plain: Paint = (text) => text;
const sgr =
  (on: number, off: number): Paint =>
  (text) =>
    `\x1b[${on}m${text}\x1b[${off}m`;

/** Only the terminal's own palette is used, so it suits a light or a dark one. */
export function themeOf(coloured: boolean): Theme {
  const colour = (on: number): Paint => (coloured ? sgr(on, 39) : plain);
  const [bold, dim, accent] = [sgr(1, 22), sgr(2, 22), colour(36)];
  const [red, green, yellow, magenta] = [colour(31), colour(32), colour(33), colour(35)];
  const code = {
    keyword: magenta,
    string: green,
    regexp: green,
    number: yellow,
    literal: yellow,
    comment: dim,
  };
  const names = { title: accent, attr: accent, name: accent, type: accent, built_in: accent };
  return {
    plain,
    bold,
    dim,
    accent,
    good: green,
    warn: yellow,
    bad: red,
    markdown: {
      heading: accent,
      link: accent,
      linkUrl: dim,
      code: coloured ? accent : (text) => `\`${text}\``,
      codeBlock: plain,
      highlightCode: coloured
        ? highlighter({ ...code, ...names, addition: green, deletion: red })
        : undefined,
      codeBlockBorder: dim,
      quote: plain,
      quoteBorder: dim,
      hr: dim,
      listBullet: dim,
      bold,
      italic: sgr(3, 23),
      strikethrough: sgr(9, 29),
      underline: sgr(4, 24),
    },
    list: {
      selectedPrefix: accent,
      selectedText: accent,
      description: dim,
      scrollInfo: dim,
      noMatch: dim,
    },
  };
}
