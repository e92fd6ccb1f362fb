import { type NetworkInterfaceInfo, networkInterfaces } from "node:os";
import { setImmediate as nextTick } from "node:timers/promises";
import { CODE_MINUTES, type SignInCodes } from "../store/sign-in-codes.ts";
import type { App } from "./app.ts";
import { isLoopback } from "./origin-check.ts";
import { staticFile } from "./static-files.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types dompurify",
].join("; ");

const GUARDS = { "content-security-policy": POLICY, "referrer-policy": "no-referrer" };
// Each file's name holds the hash of its content.
const FOR_GOOD = { ...GUARDS, "cache-control": "max-age=31536000, immutable" };

/** The web page's static files. They need no token. */
export function servePage(app: App): void {
  app.get("/", () => staticFile("web", "index.html", GUARDS));
  app.get("/web/:name", (c) => staticFile("web", c.req.param("name"), FOR_GOOD));
}

type Interfaces = Record<
  string,
  Array<Pick<NetworkInterfaceInfo, "address" | "family" | "internal">> | undefined
>;

/** The address of this machine that another device most likely reaches: not one of containers or virtual machines. */
export function outwardAddress(interfaces: Interfaces): string | undefined {
  const rank = (name: string): number => (/^(en|eth|wl)/.test(name) ? 0 : 1);
  return Object.entries(interfaces)
    .filter(([name]) => !/^(docker|br-|veth|virbr|vmnet|vboxnet|cni|podman|lxc|lxd)/.test(name))
    .sort(([a], [b]) => rank(a) - rank(b))
    .flatMap(([, addresses]) => addresses ?? [])
    .find(
      ({ family, internal, address }) =>
        family === "IPv4" && !internal && !address.startsWith("169.254."),
    )?.address;
}

/** What the server prints so that a person can open the page. Each link has a code of its own. */
export async function pageGreeting(url: string, codes: SignInCodes): Promise<string[]> {
  await nextTick();
  const { protocol, hostname, port } = new URL(url);
  const link = (host: string): string =>
    `${protocol}//${host}${port && `:${port}`}/#code=${codes.issue("admin").code}`;
  const everywhere = hostname === "0.0.0.0" || hostname === "[::]";
  const lines = [
    `Web page (signs in once, within ${CODE_MINUTES} minutes): ${link(everywhere ? "127.0.0.1" : hostname)}`,
  ];
  const outward = everywhere ? outwardAddress(networkInterfaces()) : hostname;
  if (outward === undefined || isLoopback(outward.replace(/[[\]]/g, ""))) return lines;
  const { qrCode } = await import("./qr-code.ts");
  const forPhone = link(outward);
  return [
    ...lines,
    `From another device: ${forPhone}`,
    ...qrCode(forPhone, { border: 2 }).split("\n"),
  ];
}
