import { parseJson } from "../../base/json.ts";

/** Bounds the work on a text full of brackets. */
const MOST_TRIES = 200;
const CITATION = /^\[\d+\]$/;
const LOOKS_LIKE_JSON = /^(?:\{\s*"|\[\s*["{[])/;

/** The index after the bracket that closes the one at `start`. */
function closingOf(text: string, start: number): number | undefined {
  let depth = 0;
  let quoted = false;
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (char === '"') quoted = !quoted;
    else if (quoted) index += char === "\\" ? 1 : 0;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return index + 1;
  }
  return undefined;
}

/** The outermost bracketed spans, longest first. A part of broken JSON is never taken for the answer. */
function bracketed(text: string): string[] {
  const spans: string[] = [];
  const opening = /[{[]/g;
  for (
    let tries = 0, found = opening.exec(text);
    found && tries < MOST_TRIES;
    tries++, found = opening.exec(text)
  ) {
    const end = closingOf(text, found.index);
    if (end !== undefined) {
      const span = text.slice(found.index, end);
      if (!CITATION.test(span)) spans.push(span);
      opening.lastIndex = end;
    } else if (LOOKS_LIKE_JSON.test(text.slice(found.index, found.index + 200))) break;
  }
  return spans.sort((a, b) => b.length - a.length);
}

function fenced(text: string): string[] {
  const blocks = text.split(/^[ \t]*```[^\n`]*$/m).filter((_, index) => index % 2 === 1);
  return blocks.slice(-MOST_TRIES).reverse();
}

/** The JSON values that an answer may mean, the likeliest first: the whole text, else its code blocks, else its prose. */
export function findJson(text: string): unknown[] {
  for (const candidates of [() => [text], () => fenced(text), () => bracketed(text)]) {
    const values = candidates().map((candidate) => parseJson(candidate.trim()));
    if (values.some((value) => value !== undefined))
      return values.filter((value) => value !== undefined);
  }
  return [];
}
