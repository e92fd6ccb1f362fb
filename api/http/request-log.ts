import type { MiddlewareHandler } from "hono";
import type { Logger } from "../base/logger.ts";
import { newId } from "../session/ids.ts";
import type { AppEnv } from "./handler.ts";
import type { ServerMetrics } from "./metrics/server-metrics.ts";

/** A proxy's own request id is kept if it looks like this. */
const REQUEST_ID = /^[\w.-]{1,64}$/;
const LOGGED_PATH_CHARACTERS = 200;

/** Gives each request an id, a count and a log line, which never has its query, headers or body. */
export function createRequestLog(log: Logger, metrics: ServerMetrics): MiddlewareHandler<AppEnv> {
  return (c, next) => {
    const startedAt = performance.now();
    const givenId = c.req.header("x-request-id") ?? "";
    const request_id = REQUEST_ID.test(givenId) ? givenId : newId("r");
    c.set("requestId", request_id);

    const response = c.env.outgoing;
    response.setHeader("x-request-id", request_id);
    response.setHeader("x-content-type-options", "nosniff");
    response.once("close", () => {
      const { method } = c.req;
      const path = c.req.path.slice(0, LOGGED_PATH_CHARACTERS);
      const operation = c.get("operation");
      const status = response.statusCode;
      const ms = performance.now() - startedAt;

      const by = c.get("token");
      log.info({ request_id, method, path, by, operation, status, ms: Math.round(ms) }, "request");
      metrics.countRequest({ operation, status, ms });
    });
    return next();
  };
}
