// What can be told of a host from its address alone.

import { isIP } from "node:net";
import { findProvider } from "./providers.ts";

const NAMES_BY_PORT: Readonly<Record<string, string>> = {
  8080: "llamacpp",
  11434: "ollama",
  1234: "lmstudio",
  8000: "vllm",
};
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE_ADDRESSES = [
  /^(0|10|127|192\.168|169\.254)\./,
  /^172\.(1[6-9]|2\d|3[01])\./,
  // Carrier-grade NAT, which Tailscale uses.
  /^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\./,
  /^(::1$|f[cd]|fe80)/,
];
const PRIVATE_NAMES = [
  /^[^.]+$/,
  /\.(localhost|local|localdomain|lan|home|home\.arpa|box|ts\.net)$/,
  /\.(internal|intranet|private|corp|test)$/,
];
const AZURE = /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;

/** Whether the text is a whole http or https URL. */
export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** Whether an address looks like a provider's, as opposed to a machine of the user's own. */
export function isRemote({ protocol, hostname }: URL): boolean {
  if (protocol === "https:") return true;

  const host = hostname.replace(/^\[|\]$/g, "");
  const privateForms = isIP(host) ? PRIVATE_ADDRESSES : PRIVATE_NAMES;
  return !privateForms.some((form) => form.test(host));
}

/** Whether an address is that of an Azure OpenAI resource. */
export function isAzure({ hostname }: URL): boolean {
  return AZURE.test(hostname);
}

/** Names a discovered host. Only the address decides, so that every process picks the same name. */
export function nameForUrl(address: string): string {
  const { hostname, port } = new URL(address);
  if (LOOPBACK.test(hostname)) return NAMES_BY_PORT[port] ?? `local-${port || 80}`;

  const words = `${hostname} ${port}`.match(/[a-z0-9]+/g);
  return findProvider(hostname)?.name ?? words?.join("-") ?? "host";
}
