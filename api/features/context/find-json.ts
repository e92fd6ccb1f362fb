import { parseJson } from "../../base/json.ts";

/** Bounds the work on a text that is full of brackets or code blocks. */
const MAX_CANDIDATES = 200;
const CITATION = /^\[\d+\]$/;
const JSON_START = /^(?:\{\s*"|\[\s*["{[])/;
const FENCE = /^[ \t]*```[^\n`]*$/m;

/**
 * Returns the JSON values that an answer may mean, the likeliest first. They come from the whole
 * text, else from its code blocks, else from its prose.
 */
export function findJson(text: string): unknown[] {
  const searches = [() => [text], () => findCodeBlocks(text), () => findBracketed(text)];

  for (const search of searches) {
    const values = search()
      .map((candidate) => parseJson(candidate.trim()))
      .filter((value) => value !== undefined);
    if (values.length > 0) return values;
  }
  return [];
}

/** Returns the contents of the code blocks, the last one first. */
function findCodeBlocks(text: string): string[] {
  const blocks = text.split(FENCE).filter((_, index) => index % 2 === 1);
  return blocks.slice(-MAX_CANDIDATES).reverse();
}

/** Returns the outermost bracketed spans, the longest first. */
function findBracketed(text: string): string[] {
  const spans: string[] = [];
  const opening = /[{[]/g;

  for (let tries = 0; tries < MAX_CANDIDATES; tries++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;

    const end = findSpanEnd(text, start);
    if (end === undefined) {
      // A part of broken JSON must never be taken for the answer.
      if (JSON_START.test(text.slice(start, start + 200))) break;
      continue;
    }

    const span = text.slice(start, end);
    if (!CITATION.test(span)) spans.push(span);
    opening.lastIndex = end;
  }
  return spans.sort((a, b) => b.length - a.length);
}

/** Returns the index after the bracket that closes the one at `start`. */
function findSpanEnd(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;

  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (char === '"') {
      inString = !inString;
    } else if (inString) {
      if (char === "\\") index++;
    } else if (char === "{" || char === "[") {
      depth++;
    } else if (char === "}" || char === "]") {
      depth--;
      if (depth === 0) return index + 1;
    }
  }
  return undefined;
}
