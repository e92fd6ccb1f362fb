import { isIP } from "node:net";
import { nameGlob } from "../../base/name-glob.ts";

/** One entry of `sandbox_hosts`. */
export interface HostPattern {
  /** In lower case, and an IPv6 address without its brackets. */
  host: string;
  /** Undefined for any port. */
  port?: number;
}

const ENTRY = /^(?:\[([0-9a-f:.]+)\]|([a-z0-9_*.-]+))(?::(\d{1,5}))?$/;
const IPV4_GLOB = /^\d+\.[\d.*]+$/;
const MAX_PORT = 65_535;

/** Parses `host`, `host:port`, `*.example.com` or `[::1]:80`. Undefined for anything else. */
export function parseHostPattern(entry: string): HostPattern | undefined {
  if (isIP(entry) === 6) return { host: normalizeHost(entry) };

  const [, ipv6, name, digits] = ENTRY.exec(entry.trim().toLowerCase()) ?? [];
  const host = ipv6 ?? name;
  if (host === undefined || (ipv6 !== undefined && isIP(ipv6) !== 6)) return undefined;
  if (digits === undefined) return { host: normalizeHost(host) };

  const port = Number(digits);
  return port >= 1 && port <= MAX_PORT ? { host: normalizeHost(host), port } : undefined;
}

/** One spelling for each host: lower case, no brackets, no final dot, and IPv6 at its shortest. */
export function normalizeHost(host: string): string {
  const bare = host.toLowerCase().replace(/^\[|\]$|\.$/g, "");
  const url = `http://[${bare}]`;
  return isIP(bare) === 6 && URL.canParse(url) ? new URL(url).hostname.slice(1, -1) : bare;
}

/**
 * The hosts that a sandbox may reach. A connection is judged twice: first `allowsName`, and then
 * each address that the name has, which must be public or pass `namesAddress`.
 */
export class AllowedHosts {
  readonly patterns: readonly HostPattern[];

  /** An entry that does not parse allows nothing. */
  constructor(readonly entries: readonly string[]) {
    this.patterns = entries.flatMap((entry) => parseHostPattern(entry) ?? []);
  }

  /** Whether a host, as a URL names it, may be looked up and connected to. */
  allowsName(host: string, port: number): boolean {
    const name = normalizeHost(host);
    return this.forPort(port).some((pattern) => matches(pattern, name));
  }

  /** Whether an entry names this very address, as a loopback or private one must be named. */
  namesAddress(address: string, port: number): boolean {
    const ip = normalizeHost(address);

    return this.forPort(port).some((pattern) => {
      if (pattern.host === "localhost") return ip === "127.0.0.1" || ip === "::1";
      return isAddressPattern(pattern) && matches(pattern, ip);
    });
  }

  /** Whether these hosts allow all that `entry` would, so that a child session may ask for it. */
  covers(entry: string): boolean {
    const asked = parseHostPattern(entry);
    if (!asked) return false;

    return this.forPort(asked.port).some((pattern) => {
      if (pattern.host === asked.host) return true;
      if (asked.host === "localhost") return false;

      // Naming an address allows it even if it is private, which `*` does not.
      if (isAddressPattern(asked) !== isAddressPattern(pattern)) return false;
      return nameGlob(pattern.host).test(asked.host);
    });
  }

  private forPort(port: number | undefined): HostPattern[] {
    return this.patterns.filter((pattern) => pattern.port === undefined || pattern.port === port);
  }
}

function isAddressPattern({ host }: HostPattern): boolean {
  return isIP(host) !== 0 || IPV4_GLOB.test(host);
}

function matches(pattern: HostPattern, host: string): boolean {
  // `10.0.*` is for addresses, and must not let in the name `10.0.example.com`.
  if (isAddressPattern(pattern) && isIP(host) === 0) return false;
  return nameGlob(pattern.host).test(host);
}

/** Says that a host was refused, and how the user can allow it. */
export function describeRefusedHost(host: string, port: number): string {
  const target = formatTarget(host, port);
  return `The sandbox may not reach ${target}. The user can allow it with --allow-host ${target}.`;
}

/** As `describeRefusedHost`, for an allowed name whose address is not public. */
export function describeRefusedAddress(host: string, address: string, port: number): string {
  return (
    `The sandbox may not reach ${formatTarget(host, port)}: its address is not public. ` +
    `The user can allow it with --allow-host ${formatTarget(address, port)}.`
  );
}

/** `host:port`, with an IPv6 address in brackets. */
export function formatTarget(host: string, port: number): string {
  const name = normalizeHost(host);
  return isIP(name) === 6 ? `[${name}]:${port}` : `${name}:${port}`;
}
