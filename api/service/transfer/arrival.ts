import type * as z from "zod";
import type { SessionEvent } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";

/** A session that has been read from a file, and is not in the store yet. Its blobs are in a scratch folder. */
export interface Arrival {
  created: SessionEvent<"session.created">;
  /** All that follow `created`. */
  events: SessionEvent[];
  warnings: string[];
}

export function unreadable(why: string): Refusal {
  return new Refusal("invalid_request", `The file cannot be imported: ${why}.`);
}

/** The value as the schema reads it. `where` is its place in the file, for the refusal. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where = "",
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const place = [where || [], issue?.path ?? []].flat().join(".").slice(0, 100);
  throw unreadable(`at \`${place}\`, ${issue?.message.replace(/^Invalid input: /, "")}`);
}
