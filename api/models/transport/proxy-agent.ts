// Loaded only when a proxy is set, because a tunnel needs much more of undici than a request does.

import { type Dispatcher, ProxyAgent, Socks5ProxyAgent } from "undici";

/** Returns a dispatcher that sends every request through an HTTP, HTTPS or SOCKS5 proxy. */
export function createProxyAgent(uri: string, connectMs: number): Dispatcher {
  // Given `proxyTls`, even for its timeout alone, undici would speak TLS to a SOCKS proxy.
  if (/^socks5?:/i.test(uri)) return new Socks5ProxyAgent(uri);

  const limits = { timeout: connectMs };
  return new ProxyAgent({ uri, proxyTunnel: false, proxyTls: limits, requestTls: limits });
}
