// The little of Markdown's structure that decides whether an `@file` or a `$1` is meant literally.

const FENCE = /^[ \t>]*(`{3,}|~{3,})(.*)$/;
const CODE_SPAN = /(?<!`)(`{1,3})(?!`)[^\n]*?(?<!`)\1(?!`)/g;

export interface Line {
  text: string;
  /** It is in a fenced code block, or is one of its fences. */
  isCode: boolean;
}

export function splitLines(markdown: string): Line[] {
  let openFence: string | undefined;

  return markdown.split("\n").map((text) => {
    const [, fence, info = ""] = FENCE.exec(text) ?? [];

    if (openFence === undefined) {
      const isInlineCode = fence?.startsWith("`") && info.includes("`");
      if (!isInlineCode) openFence = fence;
      return { text, isCode: openFence !== undefined };
    }

    if (fence?.startsWith(openFence) && !info.trim()) openFence = undefined;
    return { text, isCode: true };
  });
}

/** Returns the text that is not in a fenced code block. */
export function removeCodeBlocks(markdown: string): string {
  return splitLines(markdown)
    .map(({ text, isCode }) => (isCode ? "" : text))
    .join("\n");
}

/** Returns a text with a lone backtick in place of each span of inline code. */
export function removeCodeSpans(markdown: string): string {
  return markdown.replace(CODE_SPAN, "`");
}
