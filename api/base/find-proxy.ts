import { BlockList, isIP } from "node:net";
import type { Env } from "./env.ts";

/** Matches host names as `URL` spells them. */
const THIS_MACHINE =
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

/** Returns the proxy that curl would use for an address. Like curl, it ignores `HTTP_PROXY`. */
export function findProxy(address: string, env: Env): string | undefined {
  const isHttps = address.startsWith("https:");
  const forScheme = isHttps ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy;
  const proxy = forScheme || env.all_proxy || env.ALL_PROXY;
  if (!proxy) return undefined;

  const host = new URL(address).hostname.replace(/^\[|[\].]$/g, "");
  if (isExempt(host, env.no_proxy || env.NO_PROXY || "")) return undefined;

  // undici always leaves it to a SOCKS proxy to look names up, which is what the "h" asks for.
  return proxy.includes("://") ? proxy.replace(/^socks5h:/, "socks5:") : `http://${proxy}`;
}

/** Like `findProxy`, but never gives one for this machine, which is another machine to a proxy. */
export function findProxyUnlessLocal(address: string, env: Env): string | undefined {
  return THIS_MACHINE.test(new URL(address).hostname) ? undefined : findProxy(address, env);
}

function isExempt(host: string, noProxy: string): boolean {
  if (noProxy.trim() === "*") return true;

  const entries = noProxy.toLowerCase().split(/[,\s]+/);
  const matches = isIP(host) ? isInRange : isInDomain;
  return entries.some((entry) => entry !== "" && matches(host, entry));
}

function isInDomain(host: string, entry: string): boolean {
  const domain = entry.replace(/^\.|\.$/g, "");
  return host === domain || host.endsWith(`.${domain}`);
}

/** `entry` is an address, or a range such as `10.0.0.0/8`. */
function isInRange(address: string, entry: string): boolean {
  const [network = "", bits] = entry.replace(/[[\]]/g, "").split("/");
  if (isIP(network) !== isIP(address)) return false;

  const family = isIP(address) === 4 ? "ipv4" : "ipv6";
  const width = family === "ipv4" ? 32 : 128;
  const prefix = Number(bits ?? width);
  if (!Number.isInteger(prefix) || prefix < 0 || prefix > width) return false;

  const range = new BlockList();
  range.addSubnet(network, prefix, family);
  return range.check(address, family);
}
