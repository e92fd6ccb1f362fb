// How memories, their files and their overlays are named. An overlay, NAME.KEY.md, is text that is
// added to NAME.md for the model with that key.
import { Refusal } from "../contract/refusal.ts";
import { SCOPES, type Scope } from "./folders.ts";

/** The model for which a memory is read. */
export interface MemoryModel {
  /** The id that is sent to the host, without a `host:` prefix. */
  id: string;
  /** The alias that the user typed for it, if any. */
  alias?: string | undefined;
  /** Whether `guardrails.small_models` counts it as small. */
  small?: boolean | undefined;
}

/** The name under which a scope's index is read and written. */
export const INDEX = "index";

const MAX_NAME_BYTES = 200;
/** What a file name's 255 bytes leave for NAME.KEY, beside `.md` and a temporary file's suffix. */
const MAX_OVERLAY_BYTES = 211;

/** The KEY of a model's overlays: `Acme/X-2.5` has `acme-x-2-5`. */
export function getModelKey(id: string): string {
  return id
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** Says what is wrong with a name, in words that follow it in a sentence. */
export function findNameFault(name: string): string | undefined {
  if (name === "") return "is empty";
  if (/[/\\]/.test(name)) return "has a slash";
  if (name.startsWith(".")) return "starts with a dot";
  if (/[\p{Cc}\u2028\u2029]/u.test(name)) return "has a control character";
  if (name.includes(",")) return "has a comma, which separates names";
  if (name.includes("**")) return "has **, which ends a name in the index";
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) return `is longer than ${MAX_NAME_BYTES} bytes`;
  // On macOS this would be the index's own file.
  if (name !== INDEX && name.toLowerCase() === INDEX) return "differs from the index only in case";
  return undefined;
}

/** Refuses a name that a memory cannot have. */
export function checkName(name: string): void {
  const fault = findNameFault(name);
  if (!fault) return;

  const quoted = JSON.stringify(name.slice(0, 80));
  throw new Refusal(
    "invalid_request",
    `The memory name ${quoted} ${fault}. Use a plain name, such as build_notes.`,
  );
}

/** Refuses a model whose key makes the name of a memory's overlay too long for a file. */
export function checkOverlayName(name: string, key: string): void {
  if (Buffer.byteLength(`${name}.${key}`) <= MAX_OVERLAY_BYTES) return;

  throw new Refusal(
    "invalid_request",
    `The names of the memory and the model are longer than ${MAX_OVERLAY_BYTES} bytes together. ` +
      "Use a shorter name, or write the memory for every model.",
  );
}

/** Splits `name` or `scope/name`. The name is not checked. */
export function parseReference(reference: string): { name: string; scope: Scope | undefined } {
  const text = reference.trim();
  const scope = SCOPES.find((each) => text.startsWith(`${each}/`));
  return { name: scope ? text.slice(scope.length + 1) : text, scope };
}

/** A file's name without its `.md`. */
export function toMemoryName(file: string): string {
  return file.replace(/\.md$/, "");
}

/** The NAME of `NAME.KEY`. Undefined for a name that cannot be an overlay's. */
export function findOverlayBase(name: string): string | undefined {
  return /^(.+)\.[a-z0-9-]+$/.exec(name)?.[1];
}
