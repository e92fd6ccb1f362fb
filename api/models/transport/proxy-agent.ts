import { type Dispatcher, ProxyAgent } from "undici";

/** A part of its own, because a tunnel needs much more of undici than a direct request does. */
export function proxyAgent(uri: string, timeout: number): Dispatcher {
  return new ProxyAgent({
    uri,
    proxyTunnel: false,
    proxyTls: { timeout },
    requestTls: { timeout },
  });
}
