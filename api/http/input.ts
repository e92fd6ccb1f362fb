// Validates a request's fields, its query and its idempotency key.

import type * as z from "zod";
import { sha256Hex } from "../base/hash.ts";
import { isObject } from "../base/json.ts";
import { findClosest } from "../base/suggest.ts";
import { unwrapSchema } from "../config/schema-walk.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Receipt } from "../contract/sender.ts";

const MAX_REPORTED_ISSUES = 5;
/** How much of a caller's name for something a refusal repeats. */
const QUOTED_CHARACTERS = 100;
const MAX_KEY_CHARACTERS = 255;

type InputKind = "field" | "query parameter";

/** Returns a JSON body as its schema reads it, or refuses it with a sentence for each mistake. */
export function parseFields(schema: z.ZodType, body: unknown): unknown {
  return validate(schema, body, "field");
}

/** Returns a query as its schema reads it, with numbers and booleans converted from text. */
export function parseQuery(schema: z.ZodObject, query: Record<string, string[]>): unknown {
  const entries = Object.entries(query).map(([name, [text = "", ...repeats]]) => {
    if (repeats.length > 0) {
      const detail = `The query gives \`${name.slice(0, QUOTED_CHARACTERS)}\` twice.`;
      throw new Refusal("invalid_request", detail);
    }

    const isKnown = Object.hasOwn(schema.shape, name);
    return [name, isKnown ? convertQueryValue(schema.shape[name], text) : text];
  });
  return validate(schema, Object.fromEntries(entries), "query parameter");
}

/**
 * Returns the receipt by which a repeat of this request is recognised. `keyScope` is what the key
 * belongs to: the token and the route.
 */
export function createReceipt(key: string, keyScope: unknown[], body: unknown): Receipt {
  if (key.length > MAX_KEY_CHARACTERS) {
    const detail = `An Idempotency-Key has at most ${MAX_KEY_CHARACTERS} characters.`;
    throw new Refusal("invalid_request", detail);
  }

  return {
    key: hashText(JSON.stringify([...keyScope, key])),
    request: hashText(JSON.stringify(body, sortKeys)),
  };
}

/** Text that is not of the wanted type stays text, for the schema to refuse. */
function convertQueryValue(schema: z.ZodType, text: string): unknown {
  const { type } = unwrapSchema(schema)._zod.def;

  if (type === "number" && text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  if (type === "boolean" && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return text;
}

function validate(schema: z.ZodType, value: unknown, kind: InputKind): unknown {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;

  const firstIssueByPath = new Map<string, z.core.$ZodIssue>();
  for (const issue of parsed.error.issues) {
    const path = issue.path.join();
    if (!firstIssueByPath.has(path)) firstIssueByPath.set(path, issue);
  }

  const issues = [...firstIssueByPath.values()].slice(0, MAX_REPORTED_ISSUES);
  const sentences = issues.map((issue) => describeIssue(issue, schema, kind));
  throw new Refusal("invalid_request", sentences.join(" "));
}

function describeIssue(issue: z.core.$ZodIssue, schema: z.ZodType, kind: InputKind): string {
  if (issue.code === "unrecognized_keys") {
    const key = (issue.keys[0] ?? "").slice(0, QUOTED_CHARACTERS);
    const knownKeys = "shape" in schema ? Object.keys(schema.shape ?? {}) : [];
    const meant = findClosest(key, knownKeys);
    const hint = meant ? ` (did you mean \`${meant}\`?)` : "";
    return `Unknown ${kind} \`${key}\`${hint}.`;
  }
  if (issue.path.length === 0) return "The body must be a JSON object.";

  const name = `\`${issue.path.join(".").slice(0, QUOTED_CHARACTERS)}\``;
  const isMissing = issue.code === "invalid_type" && issue.message.endsWith("undefined");
  if (isMissing) return `${name} is required.`;
  if (issue.code === "too_small" && issue.origin === "string") return `${name} must not be empty.`;
  return `${name}: ${issue.message.replace(/^Invalid input: /, "")}.`;
}

function hashText(text: string): string {
  return sha256Hex(text).slice(0, 32);
}

/** A replacer for JSON.stringify, so that the order of a body's keys makes no difference. */
function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
