export type Path = readonly (string | number)[];

/** Where a value was written. */
export type Origin = { file: string; line: number } | { variable: string };

/** Settings as they were written. Scalars are still text, because only the schema knows what `off` or `3.10` means. */
export type Tree = {
  origin: Origin;
  /** An alias points here, so a key that chi does not know may be there only to hold the value. */
  anchored?: boolean;
} & (
  | { kind: "text"; text: string; quoted: boolean }
  | { kind: "list"; items: Tree[] }
  | { kind: "map"; entries: Map<string, Tree> }
);

export function placeOf(origin: Origin): string {
  return "variable" in origin ? origin.variable : `${origin.file}:${origin.line}`;
}

/** `webhooks[0].url`, with control characters made harmless to print. */
export function keyOf(path: Path): string {
  return path
    .map((step, index) => (typeof step === "number" ? `[${step}]` : index > 0 ? `.${step}` : step))
    .join("")
    .replace(/\p{Cc}/gu, "?");
}

export function isEmpty(tree: Tree): boolean {
  return tree.kind === "text" && !tree.quoted && /^(|~|null)$/i.test(tree.text);
}

/** YAML 1.1's booleans as Ruby reads them: `y` and `n` are letters. */
export function booleanOf(text: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(text)) return true;
  return /^(false|no|off)$/i.test(text) ? false : undefined;
}

export function numberOf(text: string): number | undefined {
  return /^[-+]?(\d+(_\d+)*(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text)
    ? Number(text.replaceAll("_", ""))
    : undefined;
}

/** A value that no schema describes. Text stays text unless it is plainly something else: `007` is not 7. */
export function scalarOf(text: string): string | number | boolean {
  const number = /^[-+]?0\d/.test(text) ? undefined : numberOf(text);
  if (number !== undefined && Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  return booleanOf(text) ?? text;
}
