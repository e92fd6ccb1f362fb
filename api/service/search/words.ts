import { Refusal } from "../../contract/refusal.ts";

/** Each word costs a pass over the sessions that are still in the running. */
const MAX_WORDS = 32;

/** One word of a search. It matches in any case and inside other words, as CJK text needs. */
export interface Word {
  /** Its `source` means the same to ripgrep. */
  pattern: RegExp;
}

/** Returns the distinct words of a search, the longest first, which is likely to be the rarest. */
export function parseWords(text: string): Word[] {
  const words = [...new Set(text.split(/\s+/).filter(Boolean))];
  if (words.length > MAX_WORDS) {
    throw new Refusal("invalid_request", `A search takes at most ${MAX_WORDS} words.`);
  }

  return words.sort((a, b) => b.length - a.length).map(createWord);
}

function createWord(word: string): Word {
  // An accent may be stored as a character of its own, and `ß` in capitals is `SS`.
  const cases = [word, word.toUpperCase()];
  const spellings = cases.flatMap((each) => [each, each.normalize("NFC"), each.normalize("NFD")]);

  return { pattern: new RegExp(createAlternatives(spellings), "iu") };
}

/** Returns a pattern that matches any of these texts. */
function createAlternatives(texts: string[]): string {
  const escaped = [...new Set(texts)].map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));

  // A command line cannot hold a NUL.
  const alternatives = escaped.join("|").replaceAll("\0", "\\x00");

  // Unicode's case folding leaves out the dotted and dotless i of Turkish.
  return alternatives.replace(/[iIİı]/g, "[iİı]");
}
