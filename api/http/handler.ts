import type * as z from "zod";
import type { Receipt, Sender } from "../contract/events.ts";
import type { Operation } from "../contract/operation.ts";
import type { Api } from "../service/api.ts";

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamsOf<Rest>
  : never;
type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** A request that has passed its operation's checks. */
export interface Call<Declared extends Operation = Operation> {
  api: Api;
  /** An `id` is already the session's whole UUID. */
  params: Record<ParamsOf<Declared["path"]>, string>;
  query: Parsed<Declared["query"]>;
  body: Declared["upload"] extends number ? Buffer : Parsed<Declared["body"]>;
  /** The caller, as events record it. */
  by: Sender;
  /** Set when the request has an `Idempotency-Key`. */
  receipt?: Receipt;
  header(name: string): string | undefined;
  /** For work that lasts: aborts when the client hangs up, its token is revoked or the server shuts down. */
  getAbortSignal(): AbortSignal;
}

type Answer<Declared extends Operation> = Declared["response"] extends z.ZodType
  ? z.output<Declared["response"]>
  : Declared["status"] extends 204
    ? undefined
    : Response;

export interface Handler<Declared extends Operation = Operation> {
  operation: Declared;
  /** Translates, and throws a Refusal to say no. */
  run(call: Call<Declared>): Answer<Declared> | Promise<Answer<Declared>>;
}

/** A handler whose types have been parseFilePart against its operation, as the app sees it. */
export interface AnyHandler {
  operation: Operation;
  run(
    call: Omit<Call, "params" | "query" | "body"> & Record<"params" | "query" | "body", unknown>,
  ): unknown;
}

export function handle<Declared extends Operation>(
  operation: Declared,
  run: Handler<Declared>["run"],
): AnyHandler {
  return { operation, run };
}
