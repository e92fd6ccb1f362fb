import { UNKNOWN } from "../act.ts";

const MAX_WORDS = 256;

function sequence(body: string): string[] | undefined {
  const numbers = /^(-?\d+)\.\.(-?\d+)(\.\.-?\d+)?$/.exec(body);
  // No rule tells one number from another, so the ends stand for all.
  if (numbers) return numbers.slice(1, 3);
  if (!/^[a-z]\.\.[a-z](\.\.-?\d+)?$/i.test(body)) return undefined;
  const [first, last] = [body.charCodeAt(0), body.charCodeAt(3)];
  return Array.from({ length: Math.abs(last - first) + 1 }, (_, step) =>
    String.fromCharCode(first + Math.sign(last - first) * step),
  );
}

/** The words that `a{b,c}` stands for, or one unknown word when they are too many. */
export function expandBraces(text: string): string[] {
  const words = [text];
  for (let at = 0; at < words.length; ) {
    const word = words[at] ?? "";
    const group = /\{([^{}]*(?:,|\.\.)[^{}]*)\}/.exec(word);
    const body = group?.[1] ?? "";
    const choices = body.includes(",") ? body.split(",") : sequence(body);
    if (!group || !choices) at++;
    else {
      const [before, after] = [
        word.slice(0, group.index),
        word.slice(group.index + group[0].length),
      ];
      words.splice(at, 1, ...choices.map((choice) => before + choice + after));
    }
    if (words.length > MAX_WORDS) return [UNKNOWN];
  }
  return words;
}
