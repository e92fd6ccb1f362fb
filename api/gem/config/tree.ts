/** The way to a value: the keys of sections, and the indexes of lists. */
export type Path = readonly (string | number)[];

/** Where a value was written. */
export type Origin = { file: string; line: number } | { variable: string };

/** Receives a sentence about something in the config that chi can do without. */
export type Warn = (warning: string) => void;

interface BaseNode {
  origin: Origin;
  /** An alias points here, so a key that chi does not know may be there only to hold the value. */
  anchored?: boolean;
}

export interface TextNode extends BaseNode {
  kind: "text";
  text: string;
  quoted: boolean;
}

export interface ListNode extends BaseNode {
  kind: "list";
  items: Tree[];
}

export interface MapNode extends BaseNode {
  kind: "map";
  entries: Map<string, Tree>;
}

/**
 * Settings as they were written. Scalars are still text, because only the schema knows what `off`
 * or `3.10` means.
 */
export type Tree = TextNode | ListNode | MapNode;

const NUMBER = /^[-+]?(\d+(_\d+)*(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** Returns the node of a scalar that has no quotes around it. */
export function createText(text: string, origin: Origin): TextNode {
  return { kind: "text", origin, text, quoted: false };
}

/** Returns `FILE:LINE`, or the variable's name. */
export function formatOrigin(origin: Origin): string {
  return "variable" in origin ? origin.variable : `${origin.file}:${origin.line}`;
}

/** Returns a path as `webhooks[0].url`, with control characters made harmless to print. */
export function keyOf(path: Path): string {
  const steps = path.map((step, index) => {
    if (typeof step === "number") return `[${step}]`;
    return index === 0 ? step : `.${step}`;
  });
  return steps.join("").replace(/\p{Cc}/gu, "?");
}

/** Whether a value was left out, or is one of YAML's spellings of null. */
export function isEmpty(tree: Tree): boolean {
  return tree.kind === "text" && !tree.quoted && /^(|~|null)$/i.test(tree.text);
}

/** Reads YAML 1.1's booleans as Ruby does, for which `y` and `n` are only letters. */
export function parseBoolean(text: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(text)) return true;
  if (/^(false|no|off)$/i.test(text)) return false;
  return undefined;
}

/** Reads a decimal number, which may have underscores between its digits. */
export function numberOf(text: string): number | undefined {
  return NUMBER.test(text) ? Number(text.replaceAll("_", "")) : undefined;
}

/** Reads a value that no schema describes. When in doubt it stays text, so `007` is not 7. */
export function parseScalar(text: string): string | number | boolean {
  const hasLeadingZero = /^[-+]?0\d/.test(text);
  const number = hasLeadingZero ? undefined : numberOf(text);
  if (number !== undefined && Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;

  return parseBoolean(text) ?? text;
}
