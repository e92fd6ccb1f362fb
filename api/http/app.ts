import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { TrieRouter } from "hono/router/trie-router";
import * as z from "zod";
import { covers, type Scope } from "../contract/common.ts";
import type { Sender } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Operation } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Api } from "../service/api.ts";
import { newId } from "../session/ids.ts";
import { parseJson, readIncoming, readRequest } from "./body.ts";
import type { AnyHandler } from "./handler.ts";
import { HANDLERS } from "./handlers/index.ts";
import { receiptFor, typedQuery, validate } from "./input.ts";
import { problemFor } from "./problem.ts";

interface Caller extends Sender {
  scope: Scope;
  tokenId: string;
}

export interface AppEnv {
  Bindings: Partial<HttpBindings> | undefined;
  Variables: { requestId?: string; operation?: string; token?: string };
}
export type App = Hono<AppEnv>;
export type AppContext = Context<AppEnv>;

/** What differs between a server and a local command: who is calling, and what ends a lasting request. */
export interface Door {
  identify(c: AppContext): Omit<Caller, "parent">;
  ended(c: AppContext, caller: Caller): AbortSignal;
}

const ANYONE: Caller = { token: "", tokenId: "", scope: "read", parent: true };
const NO_QUERY = z.strictObject({});
/** Room for a multipart form around a file of the largest size. */
const ENVELOPE_BYTES = 64 * 1024;

/** An unknown value is refused, or a caller that meant to lower its rights would keep them. */
function saysParent(actor = ""): boolean {
  if (/\bparent\b/i.test(actor)) return true;
  if (/^(person)?$/i.test(actor)) return false;
  throw new Refusal(
    "invalid_request",
    "The header Chi-Actor takes `parent`. Leave it out to act as the person.",
  );
}

function callerOf(c: AppContext, { scope: needed }: Operation, door: Door): Caller {
  if (needed === "public") return ANYONE;
  const holder = door.identify(c);
  c.set("token", holder.token);
  if (!covers(holder.scope, needed)) {
    throw new Refusal(
      "forbidden",
      `This needs the scope ${needed}, and the token "${holder.token}" has ${holder.scope}.`,
    );
  }
  return {
    ...holder,
    parent: saysParent(c.req.header("chi-actor")) || !covers(holder.scope, "approve"),
  };
}

async function bodyOf(c: AppContext, { method, body, upload }: Operation): Promise<unknown> {
  if (method === "get") return undefined;
  const limit = upload ? upload + ENVELOPE_BYTES : LIMITS.json_body_bytes;
  const bytes = await (c.env?.incoming
    ? readIncoming(c.env.incoming, limit)
    : readRequest(c.req.raw, limit));
  return upload ? bytes : validate(body ?? NO_QUERY, parseJson(bytes), "field");
}

async function answer(
  c: AppContext,
  { operation, run }: AnyHandler,
  api: Api,
  door: Door,
): Promise<Response> {
  c.set("operation", operation.id);
  const caller = callerOf(c, operation, door);
  const { tokenId, ...by } = caller;
  const querySchema = operation.query ?? NO_QUERY;
  const query = validate(querySchema, typedQuery(querySchema, c.req.queries()), "query parameter");
  const body = await bodyOf(c, operation);
  const params: Record<string, string> = c.req.param();
  if (params.id !== undefined) params.id = api.hub.store.resolve(params.id);
  const key = operation.idempotent && c.req.header("idempotency-key");
  const receipt = receiptFor(key, [tokenId, operation.id, params], body);
  const header = (name: string): string | undefined => c.req.header(name);
  const result = await run({
    api,
    params,
    query,
    body,
    by,
    receipt,
    header,
    getAbortSignal: () => door.ended(c, caller),
  });
  const { status, content } = operation;
  if (content && result instanceof Response) return result;
  if (status === 204) return new Response(null, { status });
  return new Response(JSON.stringify(result), {
    status,
    headers: { "content-type": "application/json" },
  });
}

function problem(
  c: AppContext,
  error: unknown,
  api: Api,
  more: Record<string, string> = {},
): Response {
  const body = problemFor(error, c.get("requestId") ?? newId("r"), api.log);
  const headers = {
    "content-type": "application/problem+json",
    ...(body.code === "unauthorized" && { "www-authenticate": "Bearer" }),
    ...(body.code === "request_timeout" && { connection: "close" }),
    ...more,
  };
  return new Response(JSON.stringify(body), { status: body.status, headers });
}

function noRoute(c: AppContext, api: Api): Response {
  const { method, path } = c.req;
  const allowed = HANDLERS.map((handler) => handler.operation)
    .filter((operation) =>
      new RegExp(`^${operation.path.replace(/\{\w+\}/g, "[^/]+")}$`).test(path),
    )
    .map((operation) => operation.method.toUpperCase());
  if (allowed.length === 0)
    return problem(c, new Refusal("not_found", "There is no such route. See /docs."), api);
  const allow = allowed.join(", ");
  return problem(
    c,
    new Refusal("method_not_allowed", `This route takes ${allow}, not ${method}.`),
    api,
    { allow },
  );
}

/** Every operation of the contract. `prepare` adds what must come before them. */
export function createApp(api: Api, door: Door, prepare?: (app: App) => void): App {
  const app: App = new Hono({ router: new TrieRouter() });
  prepare?.(app);
  for (const handler of HANDLERS) {
    const { method, path } = handler.operation;
    app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), (c) => answer(c, handler, api, door));
  }
  return app.onError((error, c) => problem(c, error, api)).notFound((c) => noRoute(c, api));
}
