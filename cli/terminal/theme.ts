import { createHighlighter, type Paint } from "./highlight.ts";
import type { MarkdownTheme, SelectListTheme } from "./pi-tui.ts";

/** What a piece of text means, which the theme turns into a style. */
export type Tone = "plain" | "dim" | "accent" | "good" | "warn" | "bad";

export interface Theme extends Record<Tone, Paint> {
  bold: Paint;
  markdown: MarkdownTheme;
  list: SelectListTheme;
}

const plain: Paint = (text) => text;
const bold = createPaint(1, 22);
const dim = createPaint(2, 22);
const italic = createPaint(3, 23);
const underline = createPaint(4, 24);
const strikethrough = createPaint(9, 29);

const DEFAULT_COLOUR = 39;

/** Takes the SGR codes that turn a style on and off. */
function createPaint(on: number, off: number): Paint {
  return (text) => `\x1b[${on}m${text}\x1b[${off}m`;
}

/** Uses only the terminal's own palette, so it suits a light or a dark one. */
export function createTheme(coloured: boolean): Theme {
  const colour = (code: number): Paint => (coloured ? createPaint(code, DEFAULT_COLOUR) : plain);
  const red = colour(31);
  const green = colour(32);
  const yellow = colour(33);
  const magenta = colour(35);
  const accent = colour(36);

  const tokens = {
    keyword: magenta,
    string: green,
    regexp: green,
    number: yellow,
    literal: yellow,
    comment: dim,
    title: accent,
    attr: accent,
    name: accent,
    type: accent,
    built_in: accent,
    addition: green,
    deletion: red,
  };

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
      highlightCode: coloured ? createHighlighter(tokens) : undefined,
      codeBlockBorder: dim,
      quote: plain,
      quoteBorder: dim,
      hr: dim,
      listBullet: dim,
      bold,
      italic,
      strikethrough,
      underline,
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
