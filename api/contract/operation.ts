import * as z from "zod";
import type { Scope } from "./common.ts";
import { LIMITS } from "./limits.ts";
import type { ProblemCode } from "./refusal.ts";

/** One route. The server's checks and openapi.yaml both come from this declaration. */
export interface Operation {
  id: string;
  method: "get" | "post" | "put" | "patch" | "delete";
  /** With `{name}` parameters, each described in PATH_PARAMETERS. */
  path: string;
  tag: string;
  summary: string;
  description?: string;
  scope: Scope | "public";
  query?: z.ZodObject;
  /** The optional headers of its own that it takes, each with its description. */
  headers?: Record<string, string>;
  /** A named schema with an example. */
  body?: z.ZodType;
  /** The body is raw bytes, up to this many. */
  upload?: number;
  /** The handler reads the upload as it arrives. */
  streamed?: true;
  /** Takes an `Idempotency-Key` header. */
  idempotent?: true;
  status: 200 | 201 | 202 | 204;
  /** A named schema with an example. */
  response?: z.ZodType;
  /**
   * For an answer that is not one JSON document. `schema` describes each event of a stream, `last`
   * its final one. With `ranges`, a part of the answer can be asked for.
   */
  content?: { type: string; example: string; schema?: z.ZodType; last?: z.ZodType; ranges?: true };
  /** The headers of its answer that a caller needs, each with its description. */
  responseHeaders?: Record<string, string>;
  /** Beyond those that the scope, the path and the input imply. */
  problems?: readonly ProblemCode[];
}

/** Declares a route, and keeps its exact types for the handler that serves it. */
export function operation<const Declared extends Operation>(declared: Declared): Declared {
  return declared;
}

/** What each `{name}` in a path stands for. */
const PATH_PARAMETERS: Record<string, string> = {
  id: "The session's UUID, or a unique prefix of it.",
  turn_id: "The turn's id.",
  question_id: "The question's id.",
  image_id: "The id that the upload returned.",
  output_id: "The `output_id` of a tool message.",
  task_id: "The task's id.",
  name: "Its name.",
  number: "The run's number.",
};

/** Whether the `{id}` in a path names a session. In any other path it names a schedule. */
export function isSessionPath(path: string): boolean {
  return path.startsWith("/v1/sessions/{id}");
}

export function describePathParameter(path: string, name: string): string | undefined {
  if (name === "id" && !isSessionPath(path)) return "The schedule's id or name.";
  return PATH_PARAMETERS[name];
}

export const seconds = z.number().min(0).max(LIMITS.wait_seconds).meta({ format: "double" });

export const waitQuery = z.strictObject({
  wait: seconds
    .default(0)
    .describe("Seconds to wait for the turn's outcome. Running out is no error."),
});

export const pageQuery = {
  limit: z.number().int().min(1).max(1000).default(100).describe("The most items to return."),
  page_token: z.string().max(200).optional().describe("The `next_page_token` of the page before."),
};

export const orderQuery = {
  order: z
    .enum(["asc", "desc"])
    .meta({ id: "Order", description: "`desc` starts from the newest." })
    .optional(),
};

export interface Page<Item> {
  items: Item[];
  next_page_token: string | null;
}

/** Defines the schema, named `id`, for one page of a list. */
export function pageOf<Item>(id: string, item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z
    .object({
      items: z.array(item),
      next_page_token: z.string().nullable().describe("Null on the last page."),
    })
    .meta({ id, example: { items: [item.meta()?.example], next_page_token: null } });
}
