import { setImmediate as nextTick } from "node:timers/promises";
import { compile } from "html-to-text";

/** HTML is converted a slice at a time, so that a large page never holds up the worker's other sessions. */
const SLICE_CHARS = 32 * 1024;
const BLOCK_START = /<(?:p|div|h[1-6]|li|tr|pre|section|article)[\s>]/gi;

/** Drops what is never read, in one pass, so that no slice starts inside a script. */
function withoutUnread(html: string): string {
  const opening = /<!--|<(script|style)(?=[\s>])/gi;
  let text = "";
  let kept = 0;
  for (let open = opening.exec(html); open; open = opening.exec(html)) {
    const closing = new RegExp(open[1] ? `</${open[1]}\\s*>` : "-->", "gi");
    closing.lastIndex = opening.lastIndex;
    text += html.slice(kept, open.index);
    kept = closing.test(html) ? closing.lastIndex : html.length;
    opening.lastIndex = kept;
  }
  return text + html.slice(kept);
}

/** A page as plain text, with headings and absolute links in Markdown. */
export async function htmlToText(html: string, url: URL, signal: AbortSignal): Promise<string> {
  const convert = compile({
    wordwrap: false,
    limits: { maxDepth: 200 },
    baseElements: { selectors: [] },
    formatters: {
      heading(element, walk, builder) {
        builder.openBlock({ leadingLineBreaks: 2 });
        builder.addLiteral(`${"#".repeat(Number(element.name?.[1]) || 1)} `);
        walk(element.children, builder);
        builder.closeBlock({ trailingLineBreaks: 2 });
      },
      link(element, walk, builder) {
        const href: string = element.attribs?.href ?? "#";
        const target =
          !href.startsWith("#") && URL.canParse(href, url.href) ? new URL(href, url).href : "";
        const isShown = target.startsWith("http") && target.length < 500;
        if (isShown) builder.addInline("[");
        walk(element.children, builder);
        if (isShown) builder.addInline(`](${target})`);
      },
      cell(element, walk, builder) {
        walk(element.children, builder);
        builder.addInline(" | ");
      },
    },
    selectors: [
      ...["title", "h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({
        selector,
        format: "heading",
      })),
      ...["nav", "svg", "img", "template", "iframe", "[hidden]"].map((selector) => ({
        selector,
        format: "skip",
      })),
      ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
      ...["tr", "dt", "dd", "li"].map((selector) => ({
        selector,
        format: "block",
        options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
      })),
      { selector: "a", format: "link" },
    ],
  });
  const source = withoutUnread(html);
  const parts: string[] = [];
  for (let start = 0; start < source.length; ) {
    const end = sliceEnd(source, start);
    parts.push(convert(source.slice(start, end)));
    start = end;
    await nextTick(undefined, { signal });
  }
  return parts
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** Before the last block that starts in reach, else the last tag, else the last space. */
function sliceEnd(html: string, start: number): number {
  if (html.length - start <= SLICE_CHARS) return html.length;
  const half = start + SLICE_CHARS / 2;
  const reach = html.slice(half, start + SLICE_CHARS);
  const places = [
    [...reach.matchAll(BLOCK_START)].at(-1)?.index ?? -1,
    reach.lastIndexOf("<"),
    reach.lastIndexOf(" "),
  ];
  return (
    half + (places.find((place) => place >= 0) ?? reach.replace(/[\ud800-\udbff]$/, "").length)
  );
}
