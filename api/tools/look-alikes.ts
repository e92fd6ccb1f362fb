// Text that a model cannot tell from other text: odd spaces, quotes and dashes, and the like.

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const SINGLE_QUOTES = /[\u2018-\u201b\u2032\u02bc]/g;
const DOUBLE_QUOTES = /[\u201c-\u201f]/g;
const DASHES = /[\p{Pd}\u2212]/gu;

/** Returns one spelling for all texts that look the same, or differ only in their spacing. */
export function foldLookAlikes(text: string): string {
  return text
    .normalize("NFKC")
    .replace(INVISIBLE, "")
    .replace(SINGLE_QUOTES, "'")
    .replace(DOUBLE_QUOTES, '"')
    .replace(DASHES, "-")
    .replace(/\s+/g, " ")
    .trim();
}

/** Quotes a text as JSON, with an escape for each character that is not plain ASCII. */
export function quoteExactly(text: string): string {
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
