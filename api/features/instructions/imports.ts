import { removeCodeBlocks, removeCodeSpans } from "../project/markdown.ts";

const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** An `@` that starts a word, unlike the one in a mail address. A space in it is escaped. */
const MENTION = /(?<=^|[\s([*_])@((?:\\ |[^\s\0]){1,500})/g;
const AFTER_PATH = /(?:\]\(.*|#.*|[.,;:!?)\]*_"']+)$/;

/** Returns the paths that a Markdown text names as `@path`, outside code and comments. */
export function findImports(markdown: string): string[] {
  if (!markdown.includes("@")) return [];

  const prose = removeCodeSpans(removeCodeBlocks(markdown)).replace(COMMENT, " ");
  const paths = [...prose.matchAll(MENTION)].map(([, path = ""]) =>
    path.replace(AFTER_PATH, "").replaceAll("\\ ", " "),
  );
  return [...new Set(paths)].filter(Boolean);
}

/** Whether a mention can only be meant as a file, unlike `@types/node` or `@someone`. */
export function isPlainlyFile(mention: string): boolean {
  return /\.md$/i.test(mention);
}
