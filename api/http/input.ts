import { createHash } from "node:crypto";
import type * as z from "zod";
import { closest } from "../base/suggest.ts";
import { bare } from "../config/schema-walk.ts";
import type { Receipt } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";

const MOST_ISSUES = 5;

function sentence(issue: z.core.$ZodIssue, schema: z.ZodType, what: string): string {
  if (issue.code === "unrecognized_keys") {
    const key = (issue.keys[0] ?? "").slice(0, 100);
    const near = closest(key, "shape" in schema ? Object.keys(schema.shape ?? {}) : []);
    return `Unknown ${what} \`${key}\`${near ? ` (did you mean \`${near}\`?)` : ""}.`;
  }
  if (issue.path.length === 0) return "The body must be a JSON object.";
  const name = `\`${issue.path.join(".").slice(0, 100)}\``;
  if (issue.code === "invalid_type" && issue.message.endsWith("undefined"))
    return `${name} is required.`;
  if (issue.code === "too_small" && issue.origin === "string") return `${name} must not be empty.`;
  return `${name}: ${issue.message.replace(/^Invalid input: /, "")}.`;
}

export function validate(
  schema: z.ZodType,
  value: unknown,
  what: "field" | "query parameter",
): unknown {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const byPlace = new Map(
    parsed.error.issues.toReversed().map((issue) => [issue.path.join(), issue]),
  );
  const issues = [...byPlace.values()].reverse().slice(0, MOST_ISSUES);
  throw new Refusal(
    "invalid_request",
    issues.map((issue) => sentence(issue, schema, what)).join(" "),
  );
}

/** A query's values as the types that its schema wants, where they can be read as such. */
export function typedQuery(
  schema: z.ZodObject,
  query: Record<string, string[]>,
): Record<string, unknown> {
  const typed = Object.entries(query).map(([name, [text = "", ...more]]) => {
    if (more.length > 0)
      throw new Refusal("invalid_request", `The query gives \`${name.slice(0, 100)}\` twice.`);
    const type = Object.hasOwn(schema.shape, name)
      ? bare(schema.shape[name])._zod.def.type
      : undefined;
    if (type === "number" && text.trim() !== "" && Number.isFinite(Number(text)))
      return [name, Number(text)];
    if (type === "boolean" && /^(true|false)$/i.test(text))
      return [name, text.toLowerCase() === "true"];
    return [name, text];
  });
  return Object.fromEntries(typed);
}

const hash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

function sortedKeys(_key: string, value: unknown): unknown {
  const isObject = value instanceof Object && !Array.isArray(value);
  return isObject
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

/** `scope` is what the key is scoped to: the token and the route. */
export function receiptFor(
  key: string | undefined,
  scope: unknown[],
  body: unknown,
): Receipt | undefined {
  if (!key) return undefined;
  if (key.length > 255)
    throw new Refusal("invalid_request", "An Idempotency-Key has at most 255 characters.");
  return {
    key: hash(JSON.stringify([...scope, key])),
    request: hash(JSON.stringify(body, sortedKeys)),
  };
}
