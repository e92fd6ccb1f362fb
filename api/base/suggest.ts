import { distance } from "fastest-levenshtein";

/** A name without its case and its separators: `max-tokens`, `maxTokens` and `Max_Tokens` are one key. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

/** The candidate that `name` is most likely a slip for. */
export function findClosest(name: string, candidates: readonly string[]): string | undefined {
  const allowed = name.length < 4 ? 1 : 2;
  const apart = (candidate: string): number => Math.abs(candidate.length - name.length);
  return candidates
    .filter((candidate) => apart(candidate) <= 2 * allowed)
    .map((candidate) => ({ candidate, steps: distance(foldName(name), foldName(candidate)) }))
    .filter(({ steps }) => steps <= allowed)
    .sort((a, b) => a.steps - b.steps || apart(a.candidate) - apart(b.candidate))[0]?.candidate;
}
