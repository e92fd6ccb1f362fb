// What the readers of importable files share: chi's own export, and the gem's session file.
import type * as z from "zod";
import type { SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";

/** A session that was read from a file and is not stored yet. Its blobs are in a scratch folder. */
export interface SessionFile {
  created: SessionEvent<"session.created">;
  /** All that follow `created`. */
  events: SessionEvent[];
  warnings: string[];
}

/** Returns the refusal of a file. `cause` completes "The file cannot be imported:". */
export function createImportError(cause: string): Refusal {
  return new Refusal("invalid_request", `The file cannot be imported: ${cause}.`);
}

/** Parses a part of a file, or refuses the file. `path` is the part's place in it. */
export function parseFilePart<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  path: PropertyKey[] = [],
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;

  const [issue] = parsed.error.issues;
  const place = [...path, ...(issue?.path ?? [])].join(".").slice(0, 100);
  throw createImportError(`at \`${place}\`, ${issue?.message.replace(/^Invalid input: /, "")}`);
}
