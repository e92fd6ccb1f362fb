// Parses one entry of an `mcpServers` block.
import { resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { type ConfigEntry, isTimeout } from "../extensions/config-entry.ts";
import { checkKeys, getKey } from "./entry-keys.ts";
import type { Reach } from "./reach.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;
const DEFAULT_STARTUP_SECONDS = 30;
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;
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

export interface ServerConfig {
  name: string;
  address: ServerAddress;
  /** The only hosts that chi may connect to for it, or undefined for any. */
  reach: Reach | undefined;
  /** Whether it may use what `chi mcp login` has stored for its URL. */
  usesSignIn: boolean;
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
  usesSignIn?: boolean;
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
  checkKeys(entry, isHttp, context.warn);

  const readTimeout = (key: string): number | undefined =>
    parseTimeout(getKey(entry, key)) ?? context.defaults?.at(key).asTimeout();
  return {
    name,
    address: isHttp ? parseHttpAddress(entry, context) : parseStdioAddress(entry, context),
    reach: context.reach,
    usesSignIn: context.usesSignIn ?? false,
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
