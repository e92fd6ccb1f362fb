// The only place where text from a model becomes markup. Its own HTML stays text, and its images
// become links.
import DOMPurify from "dompurify";
import { Marked, type Token, Tokenizer, type Tokens } from "marked";
import { highlightCode } from "./highlight.ts";

const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

const LIVE_LINK = /^(https?:\/\/|mailto:)/i;

/**
 * Whether what Markdown takes for emphasis is code: a name such as `__init__`, a sum such as
 * `a*b*c`, or the stretch between the stars of two globs.
 */
function isCode(before: string, raw: string, after: string): boolean {
  if (raw.startsWith("_")) return /^_?_[a-z]\w*__\b/.test(raw + after);

  const opensInWord = /[\w/.*\\]/.test(before);
  const closesInWord = /^([\w/*]|\.[\w{*])/.test(after);
  const isBetweenGlobs = /^\*+[/.].*[/.]\*+$/s.test(raw);
  return opensInWord || closesInWord || isBetweenGlobs;
}

/** A link that cannot be followed shows where it points. `list[0](x)` is no link at all. */
function renderDeadLink({ raw, href, text }: Tokens.Link | Tokens.Image, label: string): string {
  if (!/[/.#]/.test(href)) return escapeHtml(raw);

  const target = `<code>${escapeHtml(href)}</code>`;
  return text.replaceAll("`", "") === href ? target : `${label} (${target})`;
}

const marked = new Marked({
  // A tag is no token, and so is escaped like any other text. `false` keeps <br>, a table cell's
  // only line break.
  tokenizer: {
    html: () => undefined,
    tag: (text) => (/^<br ?\/?>/.test(text) ? false : undefined),
    emStrong(text, masked, before = "") {
      const token = Tokenizer.prototype.emStrong.call(this, text, masked, before);
      if (!token) return undefined;

      const after = text.slice(token.raw.length, token.raw.length + 2);
      return isCode(before, token.raw, after) ? undefined : token;
    },
    // One tilde is a range or a home folder.
    del: (text) => (text.startsWith("~~") ? false : undefined),
  },
  renderer: {
    link(token) {
      if (LIVE_LINK.test(token.href)) return false;
      return renderDeadLink(token, this.parser.parseInline(token.tokens));
    },
    image(token) {
      const label = `Image: ${escapeHtml(token.text || token.href)}`;
      if (!LIVE_LINK.test(token.href)) return renderDeadLink(token, label);
      return `<a href="${escapeHtml(token.href)}">${label}</a>`;
    },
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
  ALLOWED_URI_REGEXP: LIVE_LINK,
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
