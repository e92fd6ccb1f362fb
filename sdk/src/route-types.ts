// The input and the response of each route, read from the generated contract.
import type { paths } from "./schema.ts";
import type { ChiEvent, Outcome, Schemas } from "./types.ts";

export type Method = "get" | "post" | "put" | "patch" | "delete";

/** The routes that take a method. */
export type RoutePath<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}[keyof paths];

type RequestBody<Content> = Content extends { "application/json": infer Json }
  ? Json
  : Uint8Array | Blob;

type BodyInput<Operation> = Operation extends { requestBody: { content: infer Content } }
  ? { body: RequestBody<Content> }
  : Operation extends { requestBody?: never }
    ? { body?: never }
    : Operation extends { requestBody?: { content: infer Content } }
      ? { body?: RequestBody<Content> }
      : never;

/** A route's `path`, `query` and `body`. */
export type RouteInput<M extends Method, P extends keyof paths> = paths[P][M] extends {
  parameters: infer Parameters;
}
  ? Omit<Parameters, "header" | "cookie"> & BodyInput<paths[P][M]>
  : never;

/** The input argument, which may be left out when the route requires nothing. */
export type Arguments<Input> =
  Record<never, never> extends Input ? [input?: Input] : [input: Input];

/** Swaps the contract's flat outcome and event shapes for those that narrow. */
type Narrowed<Json> = Json extends Schemas["Outcome"]
  ? Outcome
  : Schemas["EventList"] extends Json
    ? Omit<Json, "items"> & { items: ChiEvent[] }
    : "outcome" extends keyof Json
      ? Omit<Json, "outcome"> & { outcome?: Outcome }
      : Json;

type Success<Responses> = Responses[Extract<keyof Responses, 200 | 201 | 202 | 204>];

/** What a route returns on success: its JSON, its bytes or nothing. */
export type RouteResponse<M extends Method, P extends keyof paths> = paths[P][M] extends {
  responses: infer Responses;
}
  ? Success<Responses> extends { content: infer Content }
    ? Content extends { "application/json": infer Json }
      ? Narrowed<Json>
      : Uint8Array<ArrayBuffer>
    : undefined
  : never;

/** The routes that return a list in pages. */
export type ListPath = {
  [P in RoutePath<"get">]: RouteResponse<"get", P> extends { next_page_token: string | null }
    ? P
    : never;
}[RoutePath<"get">];

/** One item of such a list. */
export type ListItem<P extends ListPath> =
  RouteResponse<"get", P> extends { items: Array<infer Item> } ? Item : never;
