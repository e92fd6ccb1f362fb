// The types that the app, its middleware and its handlers share.
import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import type * as z from "zod";
import type { Scope } from "../contract/common.ts";
import type { Operation } from "../contract/operation.ts";
import type { CallContext, Credential } from "../service/api.ts";
import type { ServerMetrics } from "./metrics/server-metrics.ts";

export interface AppEnv {
  /** Node's own request and response. */
  Bindings: HttpBindings;
  Variables: {
    /** These three are what the request's log line says. `token` is the token's name. */
    requestId?: string;
    operation?: string;
    token?: string;
    /** What the handler has set for its response. */
    headers?: Record<string, string>;
  };
}
export type App = Hono<AppEnv>;
export type AppContext = Context<AppEnv>;

/** A line of routes.ts. A start loads no handler, and a request only the file of its own. */
export interface Route extends Pick<Operation, "method" | "path"> {
  loadHandler(): Promise<AnyHandler>;
}

export interface Identity {
  /** The token's name. */
  token: string;
  /** Tells a token from a later one of the same name. */
  tokenId: string;
  scope: Scope;
  /** The same as `tokenId`, for a token that is confined. */
  confined?: string;
  credential?: Credential;
}

/** A request, whether it came over a socket or from a local command. */
export interface OperationRequest extends Pick<HttpCall, "getHeader" | "setHeader" | "metrics"> {
  params: Record<string, string>;
  query: Record<string, string[]>;
  /** Returns who sent it, or refuses it. */
  identify(operation: Operation): Identity;
  /** Called once the sender has been authorized. */
  admit?(): void;
  /** For a request that lasts: returns a signal that aborts when it should end. */
  watch(tokenId: string): AbortSignal;
  readBody(limit: number): Promise<Buffer>;
  streamBody(getAbortSignal: () => AbortSignal): AsyncIterable<Uint8Array>;
}

/** JSON and empty answers are text. A file or a stream is the Response that its handler made. */
export type Reply =
  | { kind: "text"; status: number; headers: Record<string, string>; text: string | null }
  | { kind: "response"; response: Response };

/** The names between braces in a path. */
type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamNames<Rest>
  : never;

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** What every handler gets, whatever its operation. */
export interface HttpCall extends CallContext {
  getHeader(name: string): string | undefined;
  /** Adds a header to the response, also if that is a refusal. */
  setHeader(name: string, value: string): void;
  metrics?: ServerMetrics;
}

/** A request that has passed its operation's checks. */
export interface Call<Op extends Operation = Operation> extends HttpCall {
  /** A session's `id` is already its whole UUID. */
  params: Record<ParamNames<Op["path"]>, string>;
  query: Parsed<Op["query"]>;
  body: Op["upload"] extends number ? Upload<Op> : Parsed<Op["body"]>;
}

type Upload<Op extends Operation> = Op["streamed"] extends true
  ? AsyncIterable<Uint8Array>
  : Buffer;

/** A handler returns its operation's JSON, nothing for a 204, or else a whole Response. */
type Result<Op extends Operation> = Op["response"] extends z.ZodType
  ? z.output<Op["response"]>
  : Op["status"] extends 204
    ? undefined
    : Response;

/** A handler whose types have been checked against its operation, as the app sees it. */
export interface AnyHandler {
  operation: Operation;
  run(call: HttpCall & Record<"params" | "query" | "body", unknown>): unknown;
}

/**
 * Pairs an operation with its handler. A handler translates between HTTP and api/service, and
 * does nothing else. A Refusal that it throws becomes the error response.
 */
export function handle<Op extends Operation>(
  operation: Op,
  run: (call: Call<Op>) => Result<Op> | Promise<Result<Op>>,
): AnyHandler {
  return { operation, run };
}
