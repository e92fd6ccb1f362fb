// A sandbox's only way to the network: an HTTP proxy in the worker, which listens on the sandbox's
// own loopback.
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as requestHttp,
  type ServerResponse,
  STATUS_CODES,
} from "node:http";
import type { Server, Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import type { Env } from "../../base/env.ts";
import { errnoOf, messageOf } from "../../base/errors.ts";
import { type AllowedHosts, formatTarget, normalizeHost } from "./allowed-hosts.ts";
import {
  findRoute,
  getProxyHeaders,
  HostRefusedError,
  openRoute,
  openTunnel,
  type Target,
} from "./connect.ts";

const PROXY_PORT = 31_280;
/** Nothing in a sandbox may listen on a lower port. */
const FIRST_FREE_PORT = 1024;
const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"];
/** Each connection costs the worker, which other sessions share, two descriptors. */
const MAX_CONNECTIONS = 256;
const MAX_REFUSALS_REPORTED = 5;
/** Headers that are about one connection, and so are not passed on. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;

export class SandboxProxy {
  private readonly http = createServer((request, response) => void this.forward(request, response));
  private readonly listeners = new Set<Server>();
  private readonly clients = new Set<Socket>();
  private readonly watchers = new Set<Set<string>>();
  /**
   * By port, the allowed servers on the machine's loopback. Programs skip a proxy for such an
   * address, so each is also served at the same port of the sandbox's loopback.
   */
  private readonly forwarded = new Map<number, Target>();

  /** `env` names the user's own proxy, if there is one. */
  constructor(
    private readonly hosts: AllowedHosts,
    private readonly env: Env,
  ) {
    this.http.on("connect", (request: IncomingMessage, client: Duplex, head: Buffer) => {
      void this.tunnel(request, client, head);
    });

    for (const { host, port = 0 } of hosts.patterns) {
      const canListen = port >= FIRST_FREE_PORT && port !== PROXY_PORT;
      if (canListen && LOOPBACK_NAMES.includes(host)) this.forwarded.set(port, { host, port });
    }
  }

  /** The ports of the sandbox's loopback that `serve` wants a listener for. */
  get ports(): number[] {
    return [PROXY_PORT, ...this.forwarded.keys()];
  }

  /** The variables that send a sandbox's programs to the proxy. */
  get variables(): Env {
    const url = `http://127.0.0.1:${PROXY_PORT}`;

    // A loopback name that is allowed but not forwarded stands for the machine's, not the sandbox's.
    const proxied = this.hosts.patterns.filter(({ port = 0 }) => !this.forwarded.has(port));
    const own = LOOPBACK_NAMES.filter((name) => !proxied.some(({ host }) => host === name));

    const lowerCase = { http_proxy: url, https_proxy: url, no_proxy: [...own, "0.0.0.0"].join() };
    const upperCase = Object.entries(lowerCase).map(([name, value]) => [name.toUpperCase(), value]);
    return { ...lowerCase, ...Object.fromEntries(upperCase), NODE_USE_ENV_PROXY: "1" };
  }

  serve(port: number, listener: Server): void {
    this.listeners.add(listener);
    listener.maxConnections = MAX_CONNECTIONS;
    // A connection that could not be accepted fails in the sandbox, where it is reported.
    listener.on("error", () => {});

    listener.on("connection", (client) => {
      this.clients.add(client);
      client.on("close", () => this.clients.delete(client));
      client.on("error", () => client.destroy());
      client.allowHalfOpen = true;
      client.setNoDelay();

      const target = this.forwarded.get(port);
      if (target) void this.forwardPort(client, target);
      else this.http.emit("connection", client);
    });
  }

  /** Closes the listeners and connections of a sandbox that has ended. */
  disconnect(): void {
    for (const listener of this.listeners) listener.close();
    for (const client of this.clients) client.destroy();
    this.listeners.clear();
  }

  /**
   * Collects refusals until the returned function is called, which gives them. Many programs do not
   * show the body of a proxy's answer, so they are added to the output of the commands that ran.
   */
  watchRefusals(): () => string[] {
    const refusals = new Set<string>();
    this.watchers.add(refusals);

    return () => {
      this.watchers.delete(refusals);
      return [...refusals];
    };
  }

  /** Answers a plain HTTP request. */
  private async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = parseUrl(request.url ?? "");
    if (url?.protocol !== "http:") {
      response.writeHead(400).end("This is the sandbox's proxy. Give it an http:// URL.\n");
      return;
    }

    const target = toTarget(url);
    const fail = (error: unknown): void => {
      if (response.headersSent) return void response.destroy();

      const { status, text } = this.reportFailure(target, error);
      response.writeHead(status, { "content-type": "text/plain" }).end(text);
    };

    try {
      const route = await findRoute(target, "http", { hosts: this.hosts, env: this.env });
      const socket = await openRoute(target, route);
      if (request.socket.destroyed) return void socket.destroy();
      response.once("close", () => socket.destroy());

      const viaProxy = route.kind === "proxy";
      const outgoing = requestHttp({
        createConnection: () => socket,
        method: request.method,
        path: `${viaProxy ? url.origin : ""}${url.pathname}${url.search}`,
        headers: {
          ...getEndToEndHeaders(request.headers),
          ...(viaProxy && getProxyHeaders(route.proxy)),
          // The server must be asked for the host that was judged.
          host: url.host,
        },
      });

      outgoing.on("error", fail).on("response", (answer) => {
        try {
          response.writeHead(answer.statusCode ?? 502, getEndToEndHeaders(answer.headers));
          pipeline(answer, response, () => socket.destroy());
        } catch (error) {
          fail(error);
        }
      });
      request.pipe(outgoing);
    } catch (error) {
      fail(error);
    }
  }

  /** Answers a CONNECT, as HTTPS uses. */
  private async tunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const url = parseUrl(`http://${request.url}`);
    if (!url) return void client.end(formatAnswer(400, "Give CONNECT a host and a port.\n"));

    const target = toTarget(url);
    try {
      const server = await this.open(target);
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      server.write(head);
      joinStreams(client, server);
    } catch (error) {
      const { status, text } = this.reportFailure(target, error);
      client.resume().end(formatAnswer(status, text));
    }
  }

  private async forwardPort(client: Socket, target: Target): Promise<void> {
    try {
      joinStreams(client, await this.open(target));
    } catch (error) {
      this.reportFailure(target, error);
      client.destroy();
    }
  }

  private async open(target: Target): Promise<Socket> {
    const route = await findRoute(target, "https", { hosts: this.hosts, env: this.env });
    return openTunnel(target, route);
  }

  /** Tells the running commands of a failure, and returns the answer for the program. */
  private reportFailure({ host, port }: Target, error: unknown): { status: number; text: string } {
    const isRefusal = error instanceof HostRefusedError;
    const cause = errnoOf(error) ?? messageOf(error);
    const text = isRefusal ? cause : `Could not reach ${formatTarget(host, port)}: ${cause}.`;

    for (const refusals of this.watchers) {
      if (refusals.size < MAX_REFUSALS_REPORTED) refusals.add(text);
    }
    return { status: isRefusal ? 403 : 502, text: `${text}\n` };
  }
}

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

function toTarget(url: URL): Target {
  return { host: normalizeHost(url.hostname), port: Number(url.port || 80) };
}

function getEndToEndHeaders(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
}

function formatAnswer(status: number, text: string): string {
  const headers = `content-type: text/plain\r\ncontent-length: ${Buffer.byteLength(text)}`;
  return `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${text}`;
}

/** Copies both ways until both sides have ended, or either fails. */
function joinStreams(client: Duplex, server: Socket): void {
  server.allowHalfOpen = true;
  const closeOnFailure = (error: Error | null): void => {
    if (!error) return;
    client.destroy();
    server.destroy();
  };

  pipeline(client, server, closeOnFailure);
  pipeline(server, client, closeOnFailure);
}
