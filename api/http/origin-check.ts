import { isIP } from "node:net";
import { hostname } from "node:os";
import type { MiddlewareHandler } from "hono";
import type { ConfigSource } from "../config/source.ts";
import { Refusal } from "../contract/refusal.ts";
import type { AppEnv } from "./app.ts";

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
}

const nameIn = (host: string): string =>
  host
    .toLowerCase()
    .replace(/:\d+$/, "")
    .replace(/^\[(.*)\]$|\.$/, "$1");

const PREFLIGHT = {
  "access-control-allow-methods": "GET, POST, PATCH, DELETE",
  "access-control-allow-headers":
    "authorization, content-type, idempotency-key, last-event-id, chi-actor",
  "access-control-max-age": "600",
};

/**
 * Keeps other sites' pages out. A page can reach a loopback server by pointing its own name at 127.0.0.1, so there
 * the Host must be a name that cannot be pointed. Beyond loopback any Host will do, unless the config lists some.
 */
export function originCheck(config: ConfigSource, boundTo: string): MiddlewareHandler<AppEnv> {
  const own = ["localhost", nameIn(hostname()), nameIn(boundTo)];
  return async (c, next) => {
    const { allowed_hosts, cors_origins } = config.latest().server;
    const listed = (host: string): boolean =>
      allowed_hosts.some((allowed) => nameIn(allowed) === nameIn(host));
    const host = c.req.header("host") ?? "";
    const anyHost = !isLoopback(boundTo) && allowed_hosts.length === 0;
    if (!anyHost && !own.includes(nameIn(host)) && !isIP(nameIn(host)) && !listed(host)) {
      throw new Refusal(
        "forbidden",
        `This server does not answer as "${host}". Add that name to server.allowed_hosts.`,
      );
    }

    const origin = c.req.header("origin");
    if (origin === undefined) return next();
    if (
      cors_origins.some(
        (allowed) => allowed === "*" || allowed.replace(/\/$/, "").toLowerCase() === origin,
      )
    ) {
      const response = c.env?.outgoing;
      response?.setHeader("access-control-allow-origin", origin).setHeader("vary", "origin");
      response?.setHeader("access-control-expose-headers", "chi-cursor, x-request-id");
      return c.req.method === "OPTIONS"
        ? new Response(null, { status: 204, headers: PREFLIGHT })
        : next();
    }
    const from = URL.canParse(origin) ? new URL(origin).host : undefined;
    if (from !== undefined && (from === host.toLowerCase() || listed(from))) return next();
    throw new Refusal(
      "forbidden",
      `Pages from ${origin} may not call this server. Add it to server.cors_origins.`,
    );
  };
}
