// Opens a sandbox's connections to the outside, once each has been judged.
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { type IncomingMessage, request as requestHttp } from "node:http";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import { connect as connectTls } from "node:tls";
import type { Env } from "../../base/env.ts";
import { findProxy } from "../../base/find-proxy.ts";
import { isPublicAddress } from "../../base/public-address.ts";
import {
  type AllowedHosts,
  describeRefusedAddress,
  describeRefusedHost,
  formatTarget,
  normalizeHost,
} from "./allowed-hosts.ts";

export interface Target {
  host: string;
  port: number;
}

/** How an allowed target is reached. */
export type Route =
  | { kind: "direct"; addresses: string[] }
  /** Through the user's own proxy, which looks the name up itself. */
  | { kind: "proxy"; proxy: URL };

/** The sandbox may not reach a host. The message names it, and the flag that would allow it. */
export class HostRefusedError extends Error {}

/** Judges a target's name and then its addresses. A name that is not allowed is never looked up. */
export async function findRoute(
  { host, port }: Target,
  scheme: "http" | "https",
  { hosts, env }: { hosts: AllowedHosts; env: Env },
): Promise<Route> {
  if (!hosts.allowsName(host, port)) throw new HostRefusedError(describeRefusedHost(host, port));

  const proxy = findProxy(`${scheme}://${formatTarget(host, port)}`, env);
  const addresses = await lookUp(host).catch((error: unknown) => {
    // Behind a proxy, the machine often cannot look up outside names at all.
    if (proxy && host.includes(".") && !host.endsWith(".localhost")) return [];
    throw error;
  });

  const refused = addresses.filter((each) => !isRemote(each) && !hosts.namesAddress(each, port));
  const allowed = addresses.filter((each) => !refused.includes(each));

  // The user's proxy could pick any of the addresses, so one bad one is enough there.
  const goesDirect = !proxy || (allowed.length > 0 && allowed.every(isLoopback));
  if (refused[0] !== undefined && (!goesDirect || allowed.length === 0)) {
    throw new HostRefusedError(describeRefusedAddress(host, refused[0], port));
  }

  if (goesDirect) return { kind: "direct", addresses: allowed };
  return { kind: "proxy", proxy: parseProxy(proxy) };
}

/** A stream of bytes to the target itself. */
export async function openTunnel(target: Target, route: Route): Promise<Socket> {
  const socket = await openRoute(target, route);
  if (route.kind === "direct") return socket;

  const path = formatTarget(target.host, target.port);
  const headers = { host: path, ...getProxyHeaders(route.proxy) };
  const request = requestHttp({ method: "CONNECT", path, headers, createConnection: () => socket });

  return new Promise((resolve, reject) => {
    request.on("error", reject).end();
    request.on("connect", ({ statusCode }: IncomingMessage, tunnel: Socket, head: Buffer) => {
      if (statusCode === 200) {
        if (head.length > 0) tunnel.unshift(head);
        resolve(tunnel);
        return;
      }

      tunnel.destroy();
      reject(new Error(`the proxy at ${route.proxy.host} answered ${statusCode}`));
    });
  });
}

/** Connects to the route's first hop: the target, or the user's proxy. */
export async function openRoute(target: Target, route: Route): Promise<Socket> {
  const socket =
    route.kind === "direct" ? connectPinned(target, route.addresses) : connectToProxy(route.proxy);

  await once(socket, "connect");
  return socket;
}

/** The credentials in the URL of the user's proxy. The sandbox never sees them. */
export function getProxyHeaders({ username, password }: URL): Record<string, string> {
  if (username === "") return {};

  const credentials = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return { "proxy-authorization": `Basic ${Buffer.from(credentials).toString("base64")}` };
}

/** Connects only to addresses that were judged: a second lookup could answer with others. */
function connectPinned({ host, port }: Target, addresses: string[]): Socket {
  const judged = addresses.map((address) => ({ address, family: isIP(address) }));
  const answerJudged: LookupFunction = (_host, _options, answer) => {
    setImmediate(() => answer(null, judged));
  };

  return connect({ host, port, lookup: answerJudged, autoSelectFamily: true, noDelay: true });
}

function connectToProxy(proxy: URL): Socket {
  const host = normalizeHost(proxy.hostname);
  if (proxy.protocol === "http:") return connect({ host, port: Number(proxy.port || 80) });

  const servername = isIP(host) ? undefined : host;
  return connectTls({ host, port: Number(proxy.port || 443), servername });
}

/** The error leaves the URL out, because it may hold a password. */
function parseProxy(address: string): URL {
  const proxy = URL.canParse(address) ? new URL(address) : undefined;
  if (proxy?.protocol === "http:" || proxy?.protocol === "https:") return proxy;

  throw new Error("the user's own proxy is not an http:// or https:// one, which a sandbox needs");
}

async function lookUp(host: string): Promise<string[]> {
  if (isIP(host)) return [host];

  const found = await lookup(host, { all: true });
  return found.map(({ address }) => address);
}

/** Whether an address is public, and not this machine's own. */
function isRemote(address: string): boolean {
  if (!isPublicAddress(address)) return false;

  const own = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return !own.some((each) => normalizeHost(each.address) === normalizeHost(address));
}

function isLoopback(address: string): boolean {
  return address === "::1" || address.startsWith("127.");
}
