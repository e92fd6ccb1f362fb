// Turns a web page into plain text, with headings and absolute links in Markdown.
import { setImmediate as nextTick } from "node:timers/promises";
import { compile, type FormatCallback, type SelectorDefinition } from "html-to-text";
import { headOf } from "../base/truncate.ts";

/** HTML is converted a slice at a time, so that a large page never holds up other sessions. */
const SLICE_CHARS = 32 * 1024;
const MAX_LINK_CHARS = 500;
const BLOCK_START = /<(?:p|div|h[1-6]|li|tr|pre|section|article)[\s>]/gi;

const SELECTORS: SelectorDefinition[] = [
  ...select(["title", "h1", "h2", "h3", "h4", "h5", "h6"], "heading"),
  ...select(["nav", "svg", "img", "template", "iframe", "[hidden]"], "skip"),
  ...select(["td", "th"], "cell"),
  ...select(["tr", "dt", "dd", "li"], "block", { leadingLineBreaks: 1, trailingLineBreaks: 1 }),
  ...select(["a"], "link"),
];

function select(
  selectors: string[],
  format: string,
  options: SelectorDefinition["options"] = {},
): SelectorDefinition[] {
  return selectors.map((selector) => ({ selector, format, options }));
}

/** Converts the page at `url`. Rejects when `signal` aborts. */
export async function htmlToText(html: string, url: URL, signal: AbortSignal): Promise<string> {
  const convert = compile({
    wordwrap: false,
    limits: { maxDepth: 200 },
    baseElements: { selectors: [] },
    formatters: { heading: formatHeading, link: createLinkFormatter(url), cell: formatCell },
    selectors: SELECTORS,
  });

  const source = removeScriptsAndComments(html);
  const parts: string[] = [];
  for (let start = 0; start < source.length; ) {
    const end = findSliceEnd(source, start);
    parts.push(convert(source.slice(start, end)));
    start = end;
    await nextTick(undefined, { signal });
  }

  const text = parts.join("\n");
  return text.replace(/\n{3,}/g, "\n\n").trim();
}

const formatHeading: FormatCallback = (element, walk, builder) => {
  const level = Number(element.name?.[1]) || 1;

  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addLiteral(`${"#".repeat(level)} `);
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const formatCell: FormatCallback = (element, walk, builder) => {
  walk(element.children, builder);
  builder.addInline(" | ");
};

function createLinkFormatter(page: URL): FormatCallback {
  return (element, walk, builder) => {
    const target = resolveLink(element.attribs?.href ?? "#", page);

    if (target) builder.addInline("[");
    walk(element.children, builder);
    if (target) builder.addInline(`](${target})`);
  };
}

/** Returns a link's absolute address, or undefined if the model could not use it. */
function resolveLink(href: string, page: URL): string | undefined {
  if (href.startsWith("#") || !URL.canParse(href, page.href)) return undefined;

  const target = new URL(href, page).href;
  return target.startsWith("http") && target.length < MAX_LINK_CHARS ? target : undefined;
}

/** Styles go too. This is done first, so that no slice starts inside one of them. */
function removeScriptsAndComments(html: string): string {
  const opening = /<!--|<(script|style)(?=[\s>])/gi;
  let text = "";
  let position = 0;

  for (let match = opening.exec(html); match; match = opening.exec(html)) {
    const [, tag] = match;
    const closing = new RegExp(tag ? `</${tag}\\s*>` : "-->", "gi");
    closing.lastIndex = opening.lastIndex;

    text += html.slice(position, match.index);
    position = closing.test(html) ? closing.lastIndex : html.length;
    opening.lastIndex = position;
  }

  return text + html.slice(position);
}

/** A slice ends in its second half: before the last block, else the last tag, else a space. */
function findSliceEnd(html: string, start: number): number {
  if (html.length - start <= SLICE_CHARS) return html.length;

  const middle = start + SLICE_CHARS / 2;
  const secondHalf = headOf(html.slice(middle), SLICE_CHARS / 2);
  const lastBlock = [...secondHalf.matchAll(BLOCK_START)].at(-1)?.index ?? -1;
  const candidates = [lastBlock, secondHalf.lastIndexOf("<"), secondHalf.lastIndexOf(" ")];
  return middle + (candidates.find((offset) => offset >= 0) ?? secondHalf.length);
}
