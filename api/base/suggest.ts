import { distance } from "fastest-levenshtein";

/** Drops case and separators, so that `max-tokens`, `maxTokens` and `Max_Tokens` are one name. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

/** Returns the candidate that `name` is most likely a misspelling of. */
export function findClosest(name: string, candidates: readonly string[]): string | undefined {
  const maxEdits = name.length < 4 ? 1 : 2;
  const getLengthGap = (candidate: string): number => Math.abs(candidate.length - name.length);

  const close = candidates
    .filter((candidate) => getLengthGap(candidate) <= 2 * maxEdits)
    .map((candidate) => ({ candidate, edits: distance(foldName(name), foldName(candidate)) }))
    .filter(({ edits }) => edits <= maxEdits);

  close.sort((a, b) => a.edits - b.edits || getLengthGap(a.candidate) - getLengthGap(b.candidate));
  return close[0]?.candidate;
}
