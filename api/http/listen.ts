import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import { errnoOf, messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";

export interface Address {
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
}

// Idle connections outlast the 60 seconds that proxies usually keep theirs.
const TIMEOUTS = { keepAliveTimeout: 65_000, headersTimeout: 30_000, requestTimeout: 300_000 };

async function serverFor({ tlsCert, tlsKey }: Address, listener: RequestListener): Promise<Server> {
  if (tlsCert === undefined && tlsKey === undefined) return createServer(TIMEOUTS, listener);
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new Refusal("invalid_request", "TLS needs both --tls-cert and --tls-key.");
  }
  try {
    const https = await import("node:https");
    return https.createServer(
      { ...TIMEOUTS, cert: readFileSync(tlsCert), key: readFileSync(tlsKey) },
      listener,
    );
  } catch (error) {
    throw new Refusal(
      "bad_config",
      `Cannot use ${tlsCert} with the key ${tlsKey}: ${messageOf(error)}`,
    );
  }
}

/** Resolves once the port is bound, with the URL that reaches it. */
export async function listen(
  address: Address,
  listener: RequestListener,
): Promise<{ server: Server; url: string }> {
  const { host, port } = address;
  const server = await serverFor(address, listener);
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (error) {
    const causes: Record<string, string> = {
      EADDRINUSE: `Port ${port} is taken on ${host}. Is chi serving already? Pick another with --port.`,
      EACCES: `This user may not bind port ${port}. Pick one above 1023 with --port.`,
      EADDRNOTAVAIL: `${host} is not an address of this machine. Check --host.`,
    };
    throw new Refusal(
      "unavailable",
      causes[errnoOf(error) ?? ""] ?? `Cannot listen on ${host}: ${messageOf(error)}`,
    );
  }
  const bound = server.address();
  const scheme = address.tlsCert ? "https" : "http";
  return {
    server,
    url: `${scheme}://${host.includes(":") ? `[${host}]` : host}:${bound instanceof Object ? bound.port : port}`,
  };
}
