// Which addresses chi may connect to for a server that the user's own config does not name.
import type { Env } from "../../base/env.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { AllowedHosts, normalizeHost } from "../../workspace/sandbox/allowed-hosts.ts";
import {
  findRoute,
  HostRefusedError,
  type Route,
  type Target,
} from "../../workspace/sandbox/connect.ts";
import { isSandboxed } from "../../workspace/sandbox/create-policy.ts";

export type Reach = { kind: "public" } | { kind: "sandbox"; hosts: string[] };

/** Undefined when any address will do. */
export function getReach(approved: boolean, setup: SessionSetup): Reach | undefined {
  if (isSandboxed(setup)) return { kind: "sandbox", hosts: setup.sandbox_hosts ?? [] };
  return approved ? undefined : { kind: "public" };
}

/** Returns how to connect to a URL's host. Throws a `HostRefusedError` if it is out of reach. */
export async function checkUrl(
  url: string,
  reach: Reach,
  env: Env,
): Promise<{ target: Target; route: Route }> {
  const { protocol, hostname, port } = new URL(url);
  const scheme = protocol === "https:" ? "https" : "http";
  const defaultPort = scheme === "https" ? 443 : 80;
  const target = { host: normalizeHost(hostname), port: Number(port) || defaultPort };
  const hosts = new AllowedHosts(reach.kind === "sandbox" ? reach.hosts : ["*"]);

  try {
    return { target, route: await findRoute(target, scheme, { hosts, env }) };
  } catch (error) {
    if (reach.kind === "sandbox" || !(error instanceof HostRefusedError)) throw error;
    throw new HostRefusedError(
      `${target.host} is a private address, and a server there needs the scope approve.`,
    );
  }
}
