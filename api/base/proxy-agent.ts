// Load this only when a proxy is set: a tunnel needs much more of undici than a request does.

import { type Dispatcher, ProxyAgent, Socks5ProxyAgent } from "undici";

export interface ProxyOptions {
  connectMs?: number;
  /** The authority to trust for the servers behind the proxy, as PEM text. */
  ca?: string;
}

/** A `fetch` that goes through a proxy, and keeps its connections until it is closed. */
export interface ProxyClient {
  fetch(url: string | URL, init?: RequestInit): Promise<Response>;
  close(): Promise<void>;
}

/** Returns a dispatcher that sends every request through an HTTP, HTTPS or SOCKS5 proxy. */
export function createProxyAgent(uri: string, { connectMs, ca }: ProxyOptions = {}): Dispatcher {
  const requestTls = { timeout: connectMs, ca };

  // Given `proxyTls`, even for its timeout alone, undici would speak TLS to a SOCKS proxy.
  const socksOptions = { requestTls, proxyTls: undefined };
  if (/^socks5?:/i.test(uri)) return new Socks5ProxyAgent(uri, socksOptions);

  return new ProxyAgent({ uri, proxyTunnel: false, proxyTls: { timeout: connectMs }, requestTls });
}

/** Throws when the proxy's address is not one that can be used. */
export function createProxyClient(uri: string, options?: ProxyOptions): ProxyClient {
  if (!/^(https?|socks5?):/i.test(uri) || !URL.canParse(uri)) {
    // The value is not repeated, because it may hold a password.
    throw new Error("The proxy variables must hold an http, https or socks5 address.");
  }

  const dispatcher = createProxyAgent(uri, options);
  return {
    fetch: (url, init) => fetch(url, Object.assign({ ...init }, { dispatcher })),
    close: () => dispatcher.destroy(),
  };
}
