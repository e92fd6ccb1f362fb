// A server's routes: it takes each request from Hono to its operation, and the reply back.
import { Hono } from "hono";
import { TrieRouter } from "hono/router/trie-router";
import { Refusal } from "../contract/refusal.ts";
import type { Api } from "../service/api.ts";
import type { Authenticator } from "./authenticator.ts";
import { readIncomingBody } from "./body.ts";
import type { ConnectionLimit } from "./connection-limit.ts";
import { createNoRouteError, findRoutes } from "./find-route.ts";
import type { App, AppContext, OperationRequest, Reply, Route } from "./handler.ts";
import type { ServerMetrics } from "./metrics/server-metrics.ts";
import { createProblemReply } from "./problem.ts";
import { ROUTES } from "./routes.ts";
import { runOperation } from "./run-operation.ts";
import { streamIncomingBody } from "./streamed-body.ts";

export interface AppOptions {
  api: Api;
  authenticator: Authenticator;
  metrics?: ServerMetrics;
  connections?: ConnectionLimit;
  /** Adds the middleware and routes that come before the contract's. */
  prepare?(app: App): void;
}

/** Creates the app that serves every operation of the contract. */
export function createApp(options: AppOptions): App {
  const app: App = new Hono({ router: new TrieRouter() });
  options.prepare?.(app);

  for (const route of ROUTES) {
    const path = route.path.replace(/\{(\w+)\}/g, ":$1");
    app.on(route.method, path, (c) => serveRoute(c, route, options));
  }

  app.onError((error, c) => respondWithProblem(c, options.api, error));
  app.notFound((c) => respondWithProblem(c, options.api, refuseUnknownRoute(c)));
  return app;
}

async function serveRoute(c: AppContext, route: Route, options: AppOptions): Promise<Response> {
  const handler = await route.loadHandler();
  c.set("operation", handler.operation.id);

  const response = toResponse(c, await runOperation(options.api, handler, toRequest(c, options)));

  // Hono drops the body of an answer to HEAD, and would leave open what it reads from.
  if (c.req.method === "HEAD") await response.body?.cancel();
  return response;
}

function toRequest(c: AppContext, options: AppOptions): OperationRequest {
  const { authenticator, connections, metrics } = options;
  const { incoming, outgoing } = c.env;

  return {
    params: c.req.param(),
    query: c.req.queries(),
    metrics,
    getHeader: (name) => c.req.header(name),
    setHeader: (name, value) => setHeader(c, name, value),
    identify(operation) {
      const identity = authenticator.identify(c.req.header("authorization"), operation);
      c.set("token", identity.token);
      return identity;
    },
    admit: () => connections?.protect(incoming, outgoing),
    watch: (tokenId) => authenticator.watchResponse(outgoing, tokenId),
    readBody: (limit) => readIncomingBody(incoming, limit),
    streamBody: (getAbortSignal) => streamIncomingBody(incoming, getAbortSignal),
  };
}

function setHeader(c: AppContext, name: string, value: string): void {
  c.set("headers", { ...c.get("headers"), [name]: value });
}

function toResponse(c: AppContext, reply: Reply): Response {
  if (reply.kind === "response") return reply.response;

  const headers = { ...reply.headers, ...c.get("headers") };
  return new Response(reply.text, { status: reply.status, headers });
}

/** The status is 405 where the path has other methods, and otherwise 404. */
function refuseUnknownRoute(c: AppContext): Refusal {
  const methods = findRoutes(c.req.path).map(({ route }) => route.method.toUpperCase());
  if (methods.length === 0) return createNoRouteError();

  const allow = methods.join(", ");
  setHeader(c, "allow", allow);
  return new Refusal("method_not_allowed", `This route takes ${allow}, not ${c.req.method}.`);
}

function respondWithProblem(c: AppContext, { log }: Api, error: unknown): Response {
  return toResponse(c, createProblemReply(log, error, c.get("requestId")));
}
