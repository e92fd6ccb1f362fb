import { UNKNOWN } from "../action.ts";

const MAX_WORDS = 256;

const INNERMOST_GROUP = /\{([^{}]*(?:,|\.\.)[^{}]*)\}/;
const NUMBER_RANGE = /^(-?\d+)\.\.(-?\d+)(\.\.-?\d+)?$/;
const LETTER_RANGE = /^[a-z]\.\.[a-z](\.\.-?\d+)?$/i;

/** Returns the words that `a{b,c}` stands for, or one unknown word when they are too many. */
export function expandBraces(text: string): string[] {
  const words = [text];

  for (let index = 0; index < words.length; ) {
    const expanded = expandFirstGroup(words[index] ?? "");
    if (expanded) words.splice(index, 1, ...expanded);
    else index++;

    if (words.length > MAX_WORDS) return [UNKNOWN];
  }
  return words;
}

function expandFirstGroup(word: string): string[] | undefined {
  const match = INNERMOST_GROUP.exec(word);
  if (!match) return undefined;

  const [group, body = ""] = match;
  const before = word.slice(0, match.index);
  const after = word.slice(match.index + group.length);
  const choices = body.includes(",") ? body.split(",") : expandRange(body);
  return choices?.map((choice) => before + choice + after);
}

function expandRange(range: string): string[] | undefined {
  // No rule tells one number from another, so the two ends stand for all.
  const numbers = NUMBER_RANGE.exec(range);
  if (numbers) return numbers.slice(1, 3);
  if (!LETTER_RANGE.test(range)) return undefined;

  const first = range.charCodeAt(0);
  const distance = range.charCodeAt(3) - first;
  return Array.from({ length: Math.abs(distance) + 1 }, (_, step) =>
    String.fromCharCode(first + Math.sign(distance) * step),
  );
}
