// The only place where text from a model becomes markup. Its own HTML stays text, and its images
// become links.
import DOMPurify from "dompurify";
import { Marked, type Token } from "marked";
import { highlightCode } from "./highlight.ts";

const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

const isName = (text: string, before: string): boolean =>
  /^_?_[a-z]\w*__\b/.test(text) || (/\w/.test(before) && /^\*\w/.test(text));

const marked = new Marked({
  // A tag is no token, and so is escaped like any other text. `false` keeps <br>, a table cell's
  // only line break.
  tokenizer: {
    html: () => undefined,
    tag: (text) => (/^<br ?\/?>/.test(text) ? false : undefined),
    // `__init__.py` and `a*b*c` are names, not emphasis.
    emStrong: (text, _masked, before = "") => (isName(text, before) ? undefined : false),
  },
  renderer: {
    image: ({ href, text }) =>
      `<a href="${escapeHtml(href)}">Image: ${escapeHtml(text || href)}</a>`,
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    // One level, whatever the model chose, keeps the page's outline sound.
    heading({ tokens, depth }) {
      return `<h2 class="depth-${depth}">${this.parser.parseInline(tokens)}</h2>`;
    },
    code({ text, lang }) {
      const html = highlightCode(text, lang?.split(/\s/)[0] ?? "") ?? escapeHtml(text);
      return `<pre tabindex="0"><code>${html}</code></pre>`;
    },
  },
});

const ALLOWED = {
  ALLOWED_TAGS:
    "a blockquote br code del em h2 hr li ol p pre span strong table tbody td th thead tr ul".split(
      " ",
    ),
  ALLOWED_ATTR: ["align", "class", "href", "start", "tabindex", "title"],
  ADD_URI_SAFE_ATTR: ["align", "start", "tabindex"],
  ALLOWED_URI_REGEXP: /^(https?:\/\/|mailto:)/i,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
};

/**
 * Top-level blocks, so that a growing reply redraws only its last one. Undefined if it nests too
 * deep to parse.
 */
export function parseBlocks(text: string): Token[] | undefined {
  try {
    return marked.lexer(text).filter(({ type }) => type !== "space" && type !== "def");
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export function renderBlock(block: Token): DocumentFragment {
  const nodes =
    DOMPurify.sanitize(marked.parser([block]), { ...ALLOWED, RETURN_DOM_FRAGMENT: true }) ??
    new DocumentFragment();
  for (const link of nodes.querySelectorAll("a"))
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  for (const table of nodes.querySelectorAll("table")) table.tabIndex = 0;
  return nodes;
}
