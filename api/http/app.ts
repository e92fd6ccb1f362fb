// Turns the contract's operations into routes. Each request is authenticated and validated here,
// so that a handler sees only good input.

import { Hono } from "hono";
import { TrieRouter } from "hono/router/trie-router";
import * as z from "zod";
import { isOutOfDescriptors } from "../base/descriptors.ts";
import { errnoOf, messageOf } from "../base/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { isSessionPath, type Operation } from "../contract/operation.ts";
import type { Problem } from "../contract/problem.ts";
import { PROBLEMS, Refusal } from "../contract/refusal.ts";
import type { Api } from "../service/api.ts";
import { checkConfinedRequest, resolveSessionId } from "../service/confined/access.ts";
import { newId } from "../session/ids.ts";
import { storageError } from "../store/durable.ts";
import { type Authenticator, authorize } from "./auth.ts";
import { parseJsonBody, readIncomingBody, readRequestBody } from "./body.ts";
import type { ConnectionLimit } from "./connection-limit.ts";
import type { AnyHandler, App, AppContext } from "./handler.ts";
import { HANDLERS } from "./handlers/index.ts";
import { createReceipt, parseFields, parseQuery } from "./input.ts";
import type { ServerMetrics } from "./metrics/server-metrics.ts";
import { openStreamedBody } from "./streamed-body.ts";

const NO_FIELDS = z.strictObject({});
/** Room for a multipart form around a file of the largest size. */
const MULTIPART_OVERHEAD_BYTES = 64 * 1024;
const PATH_PARAMETER = /\{(\w+)\}/g;

export interface AppOptions {
  api: Api;
  authenticator: Authenticator;
  /** What a server has counted. A local command has none. */
  metrics?: ServerMetrics;
  connections?: ConnectionLimit;
  /** Adds the middleware and routes that come before the contract's. */
  prepare?(app: App): void;
}

/** Creates the app that serves every operation of the contract. */
export function createApp(options: AppOptions): App {
  const app: App = new Hono({ router: new TrieRouter() });
  options.prepare?.(app);

  for (const handler of HANDLERS) {
    const { method, path } = handler.operation;
    app.on(method, path.replace(PATH_PARAMETER, ":$1"), (c) => runHandler(c, handler, options));
  }

  app.onError((error, c) => respondWithProblem(c, options.api, error));
  app.notFound((c) => respondToUnknownRoute(c, options.api));
  return app;
}

async function runHandler(
  c: AppContext,
  { operation, run }: AnyHandler,
  { api, authenticator, metrics, connections }: AppOptions,
): Promise<Response> {
  c.set("operation", operation.id);
  const { tokenId, credential, ...by } = authorize(c, operation, authenticator);
  if (operation.scope !== "public" && c.env?.incoming && c.env.outgoing) {
    connections?.protect(c.env.incoming, c.env.outgoing);
  }

  const query = parseQuery(operation.query ?? NO_FIELDS, c.req.queries());
  const getAbortSignal = (): AbortSignal => authenticator.watchRequest(c, tokenId);
  const body =
    operation.upload && operation.streamed
      ? openStreamedBody(c, operation.upload, getAbortSignal)
      : await readBody(c, operation);
  const params: Record<string, string> = c.req.param();
  const named = isSessionPath(operation.path) ? params.id : undefined;
  const sessionId = named === undefined ? undefined : resolveSessionId({ api, by }, named);
  if (sessionId !== undefined) params.id = sessionId;

  const json = operation.body ? body : undefined;
  checkConfinedRequest({ api, by }, operation.id, { sessionId, json });

  const key = operation.idempotent ? c.req.header("idempotency-key") : undefined;
  const receipt = key ? createReceipt(key, [tokenId, operation.id, params], body) : undefined;

  const result = await run({
    api,
    by,
    credential,
    receipt,
    params,
    query,
    body,
    metrics,
    getHeader: (name) => c.req.header(name),
    setHeader: (name, value) => c.set("headers", { ...c.get("headers"), [name]: value }),
    getAbortSignal,
  });
  const response = createResponse(operation, result, c.get("headers"));

  // Hono drops the body of an answer to HEAD, and would leave open what it reads from.
  if (c.req.method === "HEAD") await response.body?.cancel();
  return response;
}

async function readBody(c: AppContext, { method, body, upload }: Operation): Promise<unknown> {
  if (method === "get") return undefined;

  const limit = upload ? upload + MULTIPART_OVERHEAD_BYTES : LIMITS.json_body_bytes;
  const incoming = c.env?.incoming;
  const bytes = incoming
    ? await readIncomingBody(incoming, limit)
    : await readRequestBody(c.req.raw, limit);

  if (upload) return bytes;
  return parseFields(body ?? NO_FIELDS, parseJsonBody(bytes));
}

function createResponse(
  { status, content }: Operation,
  result: unknown,
  ownHeaders?: Record<string, string>,
): Response {
  if (content && result instanceof Response) return result;
  if (status === 204) return new Response(null, { status });

  const headers = { "content-type": "application/json", ...ownHeaders };
  return new Response(JSON.stringify(result), { status, headers });
}

/** Answers 405 where the path has other methods, and otherwise 404. */
function respondToUnknownRoute(c: AppContext, api: Api): Response {
  const allow = HANDLERS.map(({ operation }) => operation)
    .filter(({ path }) => new RegExp(`^${path.replace(PATH_PARAMETER, "[^/]+")}$`).test(c.req.path))
    .map(({ method }) => method.toUpperCase())
    .join(", ");
  if (!allow) {
    return respondWithProblem(
      c,
      api,
      new Refusal("not_found", "There is no such route. See /docs."),
    );
  }

  const detail = `This route takes ${allow}, not ${c.req.method}.`;
  return respondWithProblem(c, api, new Refusal("method_not_allowed", detail), { allow });
}

/** Turns an error of the system that a caller can do something about into a refusal. */
function explainSystemError(error: unknown): unknown {
  if (isOutOfDescriptors(error)) {
    const detail = "chi has too many files open. Try again, or raise its limit (`ulimit -n`).";
    return new Refusal("unavailable", detail);
  }
  if (errnoOf(error) === "ENAMETOOLONG") {
    const detail = "A name or a path in the request is too long for the file system. Shorten it.";
    return new Refusal("invalid_request", detail);
  }
  return storageError(error);
}

/** The one place where a thrown error becomes a response. Any but a Refusal is logged as a fault. */
function respondWithProblem(
  c: AppContext,
  api: Api,
  thrown: unknown,
  extraHeaders = c.get("headers"),
): Response {
  const request_id = c.get("requestId") ?? newId("r");
  const error = explainSystemError(thrown);
  if (!(error instanceof Refusal)) api.log.error({ request_id, err: error }, "request failed");

  const { code, message, fields } =
    error instanceof Refusal ? error : new Refusal("internal", `chi failed: ${messageOf(error)}`);
  // A newer worker may refuse with a code that this server does not know.
  const [status, title] = Object.hasOwn(PROBLEMS, code) ? PROBLEMS[code] : PROBLEMS.conflict;
  const problem: Problem = { status, title, code, detail: message, ...fields, request_id };

  const headers = { "content-type": "application/problem+json", ...extraHeaders };
  if (code === "unauthorized") Object.assign(headers, { "www-authenticate": "Bearer" });
  if (code === "request_timeout") Object.assign(headers, { connection: "close" });
  return new Response(JSON.stringify(problem), { status, headers });
}
