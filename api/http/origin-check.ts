// Keeps the pages of other sites from calling the server through a user's browser.
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { MiddlewareHandler } from "hono";
import type { ConfigSource } from "../config/source.ts";
import { Refusal } from "../contract/refusal.ts";
import type { AppContext, AppEnv } from "./handler.ts";

const PREFLIGHT_HEADERS = {
  "access-control-allow-methods": "GET, POST, PUT, PATCH, DELETE",
  "access-control-allow-headers":
    "authorization, content-type, idempotency-key, last-event-id, chi-actor, " +
    "if-match, if-none-match, if-range, range",
  "access-control-max-age": "600",
};

const EXPOSED_HEADERS =
  "chi-cursor, x-request-id, etag, content-range, content-disposition, chi-left-out, chi-final";

/** Whether only this machine can reach a host name or address. */
export function isLoopback(host: string): boolean {
  if (host === "localhost" || host === "::1") return true;
  return isIP(host) === 4 && host.startsWith("127.");
}

/**
 * Checks the Host and Origin headers. A page can reach a loopback server by pointing its own name
 * at 127.0.0.1, so there the Host must be one that a stranger cannot point. Beyond loopback any
 * Host will do, unless the config lists some.
 */
export function createOriginCheck(
  config: ConfigSource,
  boundHost: string,
): MiddlewareHandler<AppEnv> {
  const ownNames = ["localhost", getHostName(hostname()), getHostName(boundHost)];

  function isAllowedHost(host: string, allowedHosts: readonly string[]): boolean {
    if (!isLoopback(boundHost) && allowedHosts.length === 0) return true;

    const name = getHostName(host);
    return ownNames.includes(name) || isIP(name) !== 0 || isListed(host, allowedHosts);
  }

  return async (c, next) => {
    const { allowed_hosts, public_url, cors_origins } = config.latest().server;
    const allowedHosts = public_url ? [...allowed_hosts, new URL(public_url).host] : allowed_hosts;

    const host = c.req.header("host") ?? "";
    if (!isAllowedHost(host, allowedHosts)) {
      throw new Refusal(
        "forbidden",
        `This server does not answer as "${host}". Add that name to server.allowed_hosts.`,
      );
    }

    const origin = c.req.header("origin");
    if (origin === undefined) return next();

    if (isCorsOrigin(origin, cors_origins)) {
      setCorsHeaders(c, origin);
      if (c.req.method !== "OPTIONS") return next();
      return new Response(null, { status: 204, headers: PREFLIGHT_HEADERS });
    }

    if (isOwnOrigin(origin, host, allowedHosts)) return next();
    throw new Refusal(
      "forbidden",
      `Pages from ${origin} may not call this server. Add it to server.cors_origins.`,
    );
  };
}

/** Returns a host without its port, brackets or final dot. */
function getHostName(host: string): string {
  const withoutPort = host.toLowerCase().replace(/:\d+$/, "");
  return withoutPort.replace(/^\[(.*)\]$|\.$/, "$1");
}

function isListed(host: string, allowedHosts: readonly string[]): boolean {
  return allowedHosts.some((allowed) => getHostName(allowed) === getHostName(host));
}

function isCorsOrigin(origin: string, corsOrigins: readonly string[]): boolean {
  if (corsOrigins.includes("*")) return true;
  return corsOrigins.some((allowed) => allowed.replace(/\/$/, "").toLowerCase() === origin);
}

/** Whether the page came from this server, directly or through a proxy that the config lists. */
function isOwnOrigin(origin: string, host: string, allowedHosts: readonly string[]): boolean {
  if (!URL.canParse(origin)) return false;

  const originHost = new URL(origin).host;
  return originHost === host.toLowerCase() || isListed(originHost, allowedHosts);
}

function setCorsHeaders(c: AppContext, origin: string): void {
  const response = c.env.outgoing;
  response.setHeader("access-control-allow-origin", origin);
  response.setHeader("vary", "origin");
  response.setHeader("access-control-expose-headers", EXPOSED_HEADERS);
}
