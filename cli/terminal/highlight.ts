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
import type { Paint } from "./theme.ts";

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
const MOST_CHARACTERS = 20_000;

/** Colours code line by line. @param paints By highlight.js's names for kinds of token. */
export function highlighter(
  paints: Record<string, Paint>,
): (code: string, language?: string) => string[] {
  const hljs = core.newInstance();
  for (const [name, grammar] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, grammar);
  return (code, language = "") => {
    if (code.length > MOST_CHARACTERS || !hljs.getLanguage(language)) return code.split("\n");
    const open: Array<Paint | undefined> = [];
    const html = hljs.highlight(code, { language, ignoreIllegals: true }).value;
    const painted = html.replace(
      /<span class="(?:hljs-)?(\w*)[^>]*>|<\/span>|([^<\n]+)/g,
      (_, kind?: string, text?: string) => {
        if (kind !== undefined) open.push(paints[kind] ?? open.at(-1));
        else if (text === undefined) open.pop();
        const plain = text?.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity) ?? "";
        return (plain && open.at(-1)?.(plain)) || plain;
      },
    );
    return painted.split("\n");
  };
}
