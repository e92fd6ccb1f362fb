import type { MiddlewareHandler } from "hono";
import type { Logger } from "../base/logger.ts";
import { newId } from "../session/ids.ts";
import type { AppEnv } from "./app.ts";

export interface Served {
  /** The `operationId`, where a route of the contract matched. */
  operation?: string;
  status: number;
  ms: number;
}

/** Gives each request an id and one line in the log: never its query, headers or body. */
export function requestLog(
  log: Logger,
  onServed?: (served: Served) => void,
): MiddlewareHandler<AppEnv> {
  return (c, next) => {
    const started = performance.now();
    const request_id = c.req.header("x-request-id")?.match(/^[\w.-]{1,64}$/)?.[0] ?? newId("r");
    c.set("requestId", request_id);
    const response = c.env?.outgoing;
    response?.setHeader("x-request-id", request_id).setHeader("x-content-type-options", "nosniff");
    response?.once("close", () => {
      const served = {
        operation: c.get("operation"),
        status: response.statusCode,
        ms: performance.now() - started,
      };
      const { method, path } = c.req;
      const line = { request_id, method, path: path.slice(0, 200), by: c.get("token"), ...served };
      log.info({ ...line, ms: Math.round(served.ms) }, "request");
      onServed?.(served);
    });
    return next();
  };
}
