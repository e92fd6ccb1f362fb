import { Refusal } from "../contract/refusal.ts";
import { SCOPES, type Scope } from "./folders.ts";

export interface MemoryModel {
  /** The id that is sent to the host, without a `host:` prefix. */
  id: string;
  /** The alias that the user typed for it, if any. */
  alias?: string | undefined;
  /** Whether `guardrails.small_models` counts it as small. */
  small?: boolean | undefined;
}

export const INDEX = "index";

export const modelKey = (id: string): string =>
  id
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");

const NAME_FAULTS: ReadonlyArray<[(name: string) => boolean, string]> = [
  [(name) => name === "", "is empty"],
  [(name) => /[/\\]/.test(name), "has a slash"],
  [(name) => name.startsWith("."), "starts with a dot"],
  [(name) => /[\p{Cc}\u2028\u2029]/u.test(name), "has a control character"],
  [(name) => name.includes(","), "has a comma, which separates names"],
  [(name) => name.includes("**"), "has **, which ends a name in the index"],
  [(name) => Buffer.byteLength(name) > 200, "is longer than 200 bytes"],
  // On macOS this would be the index's own file.
  [(name) => name !== INDEX && name.toLowerCase() === INDEX, "differs from the index only in case"],
];

export const nameFault = (name: string): string | undefined =>
  NAME_FAULTS.find(([has]) => has(name))?.[1];

export function checkName(name: string): string {
  const fault = nameFault(name);
  if (!fault) return name;
  const quoted = JSON.stringify(name.slice(0, 80));
  throw new Refusal(
    "invalid_request",
    `The memory name ${quoted} ${fault}. Use a plain name, such as build_notes.`,
  );
}

/** `name` or `scope/name`. The name is not checked. */
export function parseReference(reference: string): { name: string; scope: Scope | undefined } {
  const text = reference.trim();
  const scope = SCOPES.find((each) => text.startsWith(`${each}/`));
  return { name: scope ? text.slice(scope.length + 1) : text, scope };
}

/** The memory that `NAME.KEY` would be an overlay of. */
export const baseOf = (name: string): string | undefined => /^(.+)\.[a-z0-9-]+$/.exec(name)?.[1];
