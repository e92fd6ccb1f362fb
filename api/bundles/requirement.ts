/**
 * What `requires_chi` is compared with: the release of the samagotchi gem whose bundle format chi reads.
 * Bundles are shared with the gem and name its versions, so chi's own version would turn them all away.
 */
export const BUNDLE_FORMAT = "0.103.0";

function compare(a: number[], b: number[]): number {
  const length = Math.max(a.length, b.length);
  return Array.from({ length }, (_, at) => (a[at] ?? 0) - (b[at] ?? 0)).find(Boolean) ?? 0;
}

const OPERATORS: Record<string, (order: number, have: number[], want: number[]) => boolean> = {
  "=": (order) => order === 0,
  "!=": (order) => order !== 0,
  ">": (order) => order > 0,
  "<": (order) => order < 0,
  ">=": (order) => order >= 0,
  "<=": (order) => order <= 0,
  "~>": (order, have, want) =>
    order >= 0 &&
    want.slice(0, Math.max(want.length - 1, 1)).every((part, at) => part === have[at]),
};

/** A RubyGems requirement, such as ">= 0.75, < 2" or "~> 0.100". Undefined when the text is not one. */
export function satisfies(version: string, requirement: string): boolean | undefined {
  const have = version.split(".").map(Number);
  const results = requirement.split(",").map((clause) => {
    const [, operator = "=", digits] =
      /^\s*(~>|[<>!]?=|[<>])?\s*(\d+(?:\.\d+)*)(?:[.-][a-z][\w.]*)?\s*$/i.exec(clause) ?? [];
    const want = digits?.split(".").map(Number);
    return want && OPERATORS[operator]?.(compare(have, want), have, want);
  });
  return results.includes(undefined) ? undefined : results.every(Boolean);
}
