import type { Config } from "../config/schema.ts";
import type { Display } from "./generation/reply-stream.ts";
import { HostFault } from "./host-fault.ts";
import { protocolFor } from "./protocols/select.ts";
import type { Ask, Draft, Prepared } from "./protocols/types.ts";
import { exchange } from "./transport/exchange.ts";
import type { Network } from "./transport/network.ts";

/** A provider can hold a queued request open with keep-alives. A local model is silent because it is working. */
const REMOTE_FIRST_TOKEN_SECONDS = 900;

/** One request to a host, under the limit on the time to its first token. */
export async function attempt(
  { network, config }: { network: Network; config: Config },
  ask: Ask,
  sent: Prepared,
  display: Display,
  signal: AbortSignal,
): Promise<Draft> {
  const { host } = ask;
  const control = new AbortController();
  const cancel = (): void => control.abort(signal.reason);
  const giveUp = (): void => {
    if (display.firstTokenAt === undefined) control.abort(new HostFault({ code: "FIRST_TOKEN" }));
  };
  const seconds =
    host.config.first_token_timeout ??
    config.server.first_token_timeout ??
    (host.remote ? REMOTE_FIRST_TOKEN_SECONDS : 0);
  const timer = seconds > 0 ? setTimeout(giveUp, Math.min(seconds * 1000, 2 ** 31 - 1)) : undefined;
  signal.addEventListener("abort", cancel);
  try {
    return await exchange(network, host, sent, protocolFor(ask).reader(ask, display), control);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
  }
}
