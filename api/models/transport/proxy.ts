import { BlockList, isIP } from "node:net";
import type { Env } from "../../base/env.ts";

function exempts(entry: string, host: string): boolean {
  const family = isIP(host);
  if (!family) {
    const domain = entry.replace(/^\.|\.$/g, "");
    return host === domain || host.endsWith(`.${domain}`);
  }
  const [network = "", bits] = entry.replace(/[[\]]/g, "").split("/");
  const width = family === 4 ? 32 : 128;
  const prefix = Number(bits ?? width);
  if (isIP(network) !== family || !Number.isInteger(prefix) || prefix < 0 || prefix > width)
    return false;
  const type = family === 4 ? "ipv4" : "ipv6";
  const range = new BlockList();
  range.addSubnet(network, prefix, type);
  return range.check(host, type);
}

/** The proxy that curl would use for an address. Like curl, it ignores HTTP_PROXY in capitals. */
export function proxyFor(address: string, env: Env): string | undefined {
  const own = address.startsWith("https:") ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy;
  const proxy = own || env.all_proxy || env.ALL_PROXY;
  if (!proxy) return undefined;
  const exceptions = (env.no_proxy || env.NO_PROXY || "").toLowerCase().trim();
  const host = new URL(address).hostname.replace(/^\[|[\].]$/g, "");
  if (
    exceptions === "*" ||
    exceptions.split(/[,\s]+/).some((entry) => entry && exempts(entry, host))
  )
    return undefined;
  return proxy.includes("://") ? proxy.replace(/^socks5h:/, "socks5:") : `http://${proxy}`;
}
