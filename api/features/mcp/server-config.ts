// Parses one entry of an `mcpServers` block.
import { resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { getSignInUrl } from "../../store/mcp-sign-ins.ts";
import { type ConfigEntry, isTimeout } from "../extensions/config-entry.ts";
import { checkKeys, getKey } from "./entry-keys.ts";
import type { Reach } from "./reach.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;
const DEFAULT_STARTUP_SECONDS = 30;
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;
const OAUTH_KEYS = ["client_id", "client_secret", "client_metadata_url", "scopes", "callback_port"];
const HTTP_TYPES = ["http", "streamable-http", "sse", "remote"] as const;

export interface HttpAddress {
  kind: "http";
  url: string;
  headers: Record<string, string>;
  /** It speaks the transport that came before streamable HTTP. */
  sse?: true;
}

/** How a server is reached. */
export type ServerAddress =
  { kind: "stdio"; argv: string[]; cwd: string; env: Record<string, string> } | HttpAddress;

/** For an authorization server at which chi cannot simply register itself. */
export interface OAuthSettings {
  clientId?: string;
  clientSecret?: string;
  clientMetadataUrl?: string;
  scope?: string;
  callbackPort?: number;
}

export interface ServerConfig {
  name: string;
  address: ServerAddress;
  /** The only hosts that chi may connect to for it, or undefined for any. */
  reach: Reach | undefined;
  /** Set if it uses what `chi mcp login` stores for its URL. */
  signIn: { url: string; loginName: string; oauth: OAuthSettings } | undefined;
  description: string | undefined;
  /** Globs for the tools to use, or undefined for all. */
  tools: string[] | undefined;
  /** Globs for the tools to leave out. */
  disabledTools: string[];
  /** Seconds for a call. */
  timeout: number;
  /** Seconds to start and list its tools. */
  startupTimeout: number;
  /** Whether it starts with the session, rather than when it is first needed. */
  eager: boolean;
  attachImagePaths: boolean;
}

/** Where an entry is used, and how far its author is trusted. */
export interface ParseContext {
  dir: string;
  home: string;
  env: Env;
  /** Whether `${NAME}` is taken from `env`. */
  expands: boolean;
  reach?: Reach;
  /** What `chi mcp login` knows the server by. Without it, the user's sign-ins are not used. */
  login?: "name" | "url";
  /** Has the time limits for an entry that sets none. */
  defaults?: ConfigEntry;
  /** Is told of each key that has no effect. Without it, such a key is an error. */
  warn?(text: string): void;
}

/** Returns undefined for a server that is disabled. Throws an error that names any mistake. */
export function parseServer(
  name: string,
  entry: ConfigEntry,
  context: ParseContext,
): ServerConfig | undefined {
  const enabled = entry.at("enabled");
  if (entry.at("disabled").asBoolean()) return undefined;
  if (enabled.isSet && !enabled.asBoolean()) return undefined;

  const isHttp = getKey(entry, "url").isSet;
  if (isHttp && entry.at("command").isSet) {
    throw entry.createError("needs a command or a url, not both.");
  }
  checkKeys(entry, { isHttp, takesOAuth: context.login === "name" }, context.warn);

  const address = isHttp ? parseHttpAddress(entry, context) : parseStdioAddress(entry, context);
  const readTimeout = (key: string): number | undefined =>
    parseTimeout(getKey(entry, key)) ?? context.defaults?.at(key).asTimeout();
  return {
    name,
    address,
    reach: context.reach,
    signIn: parseSignIn(name, entry, address, context),
    description: entry.at("description").asOptionalText(),
    tools: getKey(entry, "tools").asNames(),
    disabledTools: getKey(entry, "disabled_tools").asNames() ?? [],
    timeout: readTimeout("timeout") ?? DEFAULT_TIMEOUT_SECONDS,
    startupTimeout: readTimeout("startup_timeout") ?? DEFAULT_STARTUP_SECONDS,
    eager: entry.at("start").asChoice(["lazy", "eager"]) === "eager",
    attachImagePaths: entry.at("attach_image_paths").asBoolean(),
  };
}

/** A number that is too large to be seconds is in milliseconds, as other clients count. */
function parseTimeout(entry: ConfigEntry): number | undefined {
  const amount = Number(entry.value);
  const isMilliseconds = !isTimeout(amount) && isTimeout(amount / 1000);
  return isMilliseconds ? amount / 1000 : entry.asTimeout();
}

function parseHttpAddress(entry: ConfigEntry, context: ParseContext): HttpAddress {
  const type = getKey(entry, "type").asChoice(HTTP_TYPES);
  const urlEntry = getKey(entry, "url");
  const url = expandVariables(urlEntry, context).trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw urlEntry.createError("must be an http or https URL.");
  }

  const { username, password } = new URL(url);
  if (username || password) throw urlEntry.createError("cannot hold a password: use headers.");

  const headersEntry = getKey(entry, "headers");
  const headers = expandSection(headersEntry, context);
  for (const [name, value] of Object.entries(headers)) {
    if (/^[\w-]+$/.test(name) && !/[^ -~]/.test(value.trim())) continue;
    throw headersEntry.at(name).createError("must be one line of ASCII, under a header's name.");
  }
  return { kind: "http", url, headers, sse: type === "sse" || undefined };
}

function parseSignIn(
  name: string,
  entry: ConfigEntry,
  address: ServerAddress,
  context: ParseContext,
): ServerConfig["signIn"] {
  if (address.kind !== "http" || !context.login) return undefined;
  if (new Headers(address.headers).has("authorization")) return undefined;

  const url = getSignInUrl(address.url);
  if (context.login === "url") return { url, loginName: url, oauth: {} };
  return { url, loginName: name, oauth: parseOAuth(entry.at("oauth"), context) };
}

function parseOAuth(section: ConfigEntry, context: ParseContext): OAuthSettings {
  section.asSection(OAUTH_KEYS);
  const readText = (key: string): string | undefined =>
    section.at(key).isSet ? expandVariables(section.at(key), context) : undefined;

  const port = section.at("callback_port");
  const callbackPort = port.isSet ? Number(port.asText()) : undefined;
  if (callbackPort !== undefined && !isPort(callbackPort)) {
    throw port.createError("must be a port.");
  }

  return {
    clientId: readText("client_id"),
    clientSecret: readText("client_secret"),
    clientMetadataUrl: readText("client_metadata_url"),
    scope: section.at("scopes").asTexts().join(" ") || undefined,
    callbackPort,
  };
}

function isPort(number: number): boolean {
  return Number.isInteger(number) && number >= 1 && number <= 65_535;
}

function parseStdioAddress(entry: ConfigEntry, context: ParseContext): ServerAddress {
  const expandWord = (item: ConfigEntry): string =>
    expandVariables(item, context).replace(/^~(?=\/|$)/, () => context.home);

  const command = entry.at("command");
  const argv = [...command.asList(), ...entry.at("args").asList()].map(expandWord);
  const [program] = argv;
  if (!command.isSet || !program) throw entry.createError("needs a command or a url.");
  if (/^[^/\s]+\s/.test(program)) {
    throw command.createError("must be a program alone. List the rest in args.");
  }
  getKey(entry, "type").asChoice(["stdio", "local"]);

  const folder = getKey(entry, "cwd");
  const cwd = resolve(context.dir, folder.isSet ? expandWord(folder) : "");
  return { kind: "stdio", argv, cwd, env: expandSection(getKey(entry, "env"), context) };
}

/** Returns the entry's text, with `${NAME}` and `${NAME:-default}` taken from the environment. */
function expandVariables(entry: ConfigEntry, { env, expands }: ParseContext): string {
  if (!expands) return entry.asText();

  return entry.asText().replace(VARIABLE, (_, name: string, fallback?: string) => {
    const value = env[name];
    // As in a shell, the default also stands in for an empty value.
    if (!value && fallback !== undefined) return fallback;
    if (value !== undefined) return value;
    throw entry.createError(`uses the variable ${name}, which is not set where chi runs.`);
  });
}

function expandSection(section: ConfigEntry, context: ParseContext): Record<string, string> {
  const values = section.asEntries().map(([name, entry]) => {
    const isBoolean = typeof entry.value === "boolean";
    return [name, isBoolean ? String(entry.value) : expandVariables(entry, context)];
  });
  return Object.fromEntries(values);
}
