// Binds a server's port, and closes it again.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import { errnoOf, messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";

// Idle connections outlast the 60 seconds for which proxies usually keep theirs. A body's time is
// limited where it is read, since a large file may need hours.
const TIMEOUTS = { keepAliveTimeout: 65_000, headersTimeout: 30_000, requestTimeout: 0 };
const BACKLOG = 4096;
const SHUTDOWN_GRACE_MS = 3000;
const IDLE_SWEEP_MS = 20;

export interface ListenOptions {
  host: string;
  port: number;
  /** The paths of a certificate and its key, to serve HTTPS. */
  tlsCert?: string;
  tlsKey?: string;
}

/** Resolves once the port is bound, with the URL that reaches it. */
export async function listen(
  options: ListenOptions,
  listener: RequestListener,
): Promise<{ server: Server; url: string }> {
  const { host, port } = options;
  const server = await createHttpServer(options, listener);

  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), "listening");
  } catch (error) {
    throw new Refusal("unavailable", describeListenError(error, options));
  }

  const address = server.address();
  const boundPort = address instanceof Object ? address.port : port;
  const scheme = options.tlsCert ? "https" : "http";
  const urlHost = host.includes(":") ? `[${host}]` : host;
  return { server, url: `${scheme}://${urlHost}:${boundPort}` };
}

/** Takes no more requests, and gives those under way a moment to finish. */
export async function closeServer(server: Server): Promise<void> {
  // A kept-alive connection can still bring a request, such as a stream that would end at once.
  server.removeAllListeners("request");
  server.on("request", (_incoming, response) => response.destroy());

  const idleSweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  await once(server.close(), "close");

  clearInterval(idleSweep);
  clearTimeout(deadline);
}

async function createHttpServer(
  { tlsCert, tlsKey }: ListenOptions,
  listener: RequestListener,
): Promise<Server> {
  if (tlsCert === undefined && tlsKey === undefined) return createServer(TIMEOUTS, listener);
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new Refusal("invalid_request", "TLS needs both --tls-cert and --tls-key.");
  }

  try {
    const https = await import("node:https");
    const tls = { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) };
    return https.createServer({ ...TIMEOUTS, ...tls }, listener);
  } catch (error) {
    const detail = `Cannot use ${tlsCert} with the key ${tlsKey}: ${messageOf(error)}`;
    throw new Refusal("bad_config", detail);
  }
}

function describeListenError(error: unknown, { host, port }: ListenOptions): string {
  switch (errnoOf(error)) {
    case "EADDRINUSE":
      return `Port ${port} is taken on ${host}. Is chi serving already? Pick another with --port.`;
    case "EACCES":
      return `This user may not bind port ${port}. Pick one above 1023 with --port.`;
    case "EADDRNOTAVAIL":
      return `${host} is not an address of this machine. Check --host.`;
    default:
      return `Cannot listen on ${host}: ${messageOf(error)}`;
  }
}
