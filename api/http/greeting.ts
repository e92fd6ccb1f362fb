// What a server prints when it starts, so that a new user knows what to do next.
import { type NetworkInterfaceInfo, networkInterfaces } from "node:os";
import { setImmediate } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import type { Api } from "../service/api.ts";
import { CODE_LIFETIME_MINUTES, type SignInCodes } from "../store/sign-in-codes.ts";
import { isLoopback } from "./origin-check.ts";

const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|vmnet|vboxnet|cni|podman|lxc|lxd)/;
const PHYSICAL_INTERFACE = /^(en|eth|wl)/;

type InterfaceAddress = Pick<NetworkInterfaceInfo, "address" | "family" | "internal">;

/** Returns links that sign in to the web page, each with a code of its own. */
export async function createPageLinks(url: string, codes: SignInCodes): Promise<string[]> {
  // Issuing a code writes to the disk, which can wait until the server has finished starting.
  await setImmediate();

  const { protocol, hostname, port } = new URL(url);
  const portSuffix = port ? `:${port}` : "";
  const createLink = (host: string): string =>
    `${protocol}//${host}${portSuffix}/#code=${codes.issue("admin").code}`;

  const isEveryInterface = hostname === "0.0.0.0" || hostname === "[::]";
  const localLink = createLink(isEveryInterface ? "127.0.0.1" : hostname);
  const localLine = `Web page (signs in once, within ${CODE_LIFETIME_MINUTES} minutes): ${localLink}`;

  const lanHost = isEveryInterface ? findLanAddress(networkInterfaces()) : hostname;
  if (lanHost === undefined || isLoopback(lanHost.replace(/[[\]]/g, ""))) return [localLine];

  const { renderUnicodeCompact } = await import("uqr");
  const lanLink = createLink(lanHost);
  const qrCode = renderUnicodeCompact(lanLink, { border: 2 });
  return [localLine, `From another device: ${lanLink}`, ...qrCode.split("\n")];
}

/** Says which model chi chose, and gives a command to paste. The token is named, never shown. */
export async function createApiExample(
  api: Api,
  url: string,
  tokenFile: string,
): Promise<string[]> {
  const body: Record<string, string> = {
    dir: api.config.latest().server.allowed_dirs[0] ?? process.cwd(),
    prompt: "What is in this folder?",
  };

  let modelLine: string;
  try {
    const model = await api.models.resolve();
    modelLine = model.chosen ?? `Model: ${model.id}`;
  } catch (error) {
    modelLine = messageOf(error);
    body.model = "demo";
  }

  const localUrl = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:");
  const curl = [
    `curl -s ${quoteForShell(`${localUrl}/v1/sessions?wait=120`)}`,
    `-H "Authorization: Bearer $(cat ${quoteForShell(tokenFile)})"`,
    `-d ${quoteForShell(JSON.stringify(body))}`,
  ];
  return [modelLine, `API reference: ${localUrl}/docs`, "Try it:", `  ${curl.join(" ")}`];
}

/** Returns the address by which another device most likely reaches this machine. */
export function findLanAddress(
  interfaces: Record<string, InterfaceAddress[] | undefined>,
): string | undefined {
  const getRank = (name: string): number => (PHYSICAL_INTERFACE.test(name) ? 0 : 1);
  const names = Object.keys(interfaces)
    .filter((name) => !VIRTUAL_INTERFACE.test(name))
    .sort((a, b) => getRank(a) - getRank(b));

  const addresses = names.flatMap((name) => interfaces[name] ?? []);
  return addresses.find(isReachable)?.address;
}

function isReachable({ family, internal, address }: InterfaceAddress): boolean {
  const isLinkLocal = address.startsWith("169.254.");
  return family === "IPv4" && !internal && !isLinkLocal;
}

function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
