import core from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import css from "highlight.js/lib/languages/css";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";

/** Wraps text in the control sequences of one style. */
export type Paint = (text: string) => string;

const LANGUAGES = {
  bash,
  c,
  cpp,
  css,
  diff,
  go,
  java,
  javascript,
  json,
  python,
  ruby,
  rust,
  sql,
  typescript,
  xml,
  yaml,
};

const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&#x27;": "'",
};

/** A block is coloured again for each piece that streams in, so a longer one stays plain. */
const MAX_CODE_LENGTH = 20_000;

/** In highlight.js's HTML: an opening tag with its token's kind, a closing tag, or text. */
const HTML_PIECE = /<span class="(?:hljs-)?(\w*)[^>]*>|<\/span>|([^<\n]+)/g;

/**
 * Returns a function that colours a block of code, and returns its lines.
 * @param paints The style of each kind of token, by highlight.js's names.
 */
export function createHighlighter(
  paints: Record<string, Paint>,
): (code: string, language?: string) => string[] {
  const hljs = core.newInstance();
  for (const [name, grammar] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, grammar);

  return (code, language = "") => {
    if (code.length > MAX_CODE_LENGTH || !hljs.getLanguage(language)) return code.split("\n");

    const html = hljs.highlight(code, { language, ignoreIllegals: true }).value;
    return paintHtml(html, paints).split("\n");
  };
}

/** Paints each line's text apart, so that no style runs over a line break. */
function paintHtml(html: string, paints: Record<string, Paint>): string {
  const openSpans: Array<Paint | undefined> = [];

  return html.replace(HTML_PIECE, (_, kind?: string, text?: string) => {
    const current = openSpans.at(-1);

    if (text !== undefined) {
      const plain = text.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);
      return current ? current(plain) : plain;
    }

    if (kind === undefined) openSpans.pop();
    else openSpans.push(paints[kind] ?? current);
    return "";
  });
}
