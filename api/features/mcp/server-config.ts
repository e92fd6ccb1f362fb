import { resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { findProxyUnlessLocal } from "../../base/find-proxy.ts";
import { limitConfig } from "../../config/session-config.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { ConfigEntry } from "../extensions/config-entry.ts";

const SHARED_KEYS = [
  "type",
  "tools",
  "description",
  "timeout",
  "startup_timeout",
  "start",
  "disabled",
];
const STDIO_KEYS = ["command", "args", "env", "cwd", "attach_image_paths"];
const HTTP_KEYS = ["url", "headers"];
const DEFAULT_TIMEOUT_SECONDS = 60;
const DEFAULT_STARTUP_SECONDS = 30;
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

/** How a server is reached. */
export type ServerAddress =
  | { kind: "stdio"; argv: string[]; cwd: string; env: Record<string, string> }
  | { kind: "http"; url: string; headers: Record<string, string>; proxy?: string };

export interface ServerConfig {
  name: string;
  address: ServerAddress;
  description: string | undefined;
  /** Globs for the tools to use, or undefined for all. */
  tools: string[] | undefined;
  /** Seconds for a call. */
  timeout: number;
  /** Seconds to start and list its tools. */
  startupTimeout: number;
  /** Whether it starts with the session, rather than when it is first needed. */
  eager: boolean;
  attachImagePaths: boolean;
}

/**
 * Reads the enabled servers of `mcpServers` and of the gem's `bundles.mcp`. One with a mistake
 * gives an error and is left out, and the rest work.
 */
export function readServerConfigs(session: LiveSession): {
  configs: ServerConfig[];
  errors: string[];
} {
  const { mcpServers, bundles } = limitConfig(session.config.latest(), session.state.setup);
  const gem = new ConfigEntry(session.config, ["bundles", "mcp"], bundles.mcp);
  const entries = new Map(new ConfigEntry(session.config, ["mcpServers"], mcpServers).asEntries());
  const configs: ServerConfig[] = [];
  const errors: string[] = [];

  function collectError(read: () => unknown): void {
    try {
      read();
    } catch (error) {
      errors.push(messageOf(error));
    }
  }

  collectError(() => gem.asSection(["servers", "timeout", "startup_timeout"]));
  collectError(() => {
    for (const [name, entry] of gem.at("servers").asEntries()) {
      if (!entries.has(name)) entries.set(name, entry);
      else errors.push(`${entry.location} is not used, since mcpServers has the same name.`);
    }
  });

  for (const [name, entry] of entries) {
    collectError(() => {
      if (!entry.at("disabled").asBoolean()) configs.push(parseServer(session, name, entry, gem));
    });
  }
  return { configs, errors };
}

function parseServer(
  session: LiveSession,
  name: string,
  entry: ConfigEntry,
  defaults: ConfigEntry,
): ServerConfig {
  const isHttp = entry.at("url").isSet;
  if (isHttp && entry.at("command").isSet) {
    throw entry.createError("needs a command or a url, not both.");
  }
  entry.asSection([...(isHttp ? HTTP_KEYS : STDIO_KEYS), ...SHARED_KEYS]);
  entry.at("type").asChoice(isHttp ? ["http", "streamable-http"] : ["stdio"]);

  const readTimeout = (key: string): number | undefined =>
    entry.at(key).asTimeout() ?? defaults.at(key).asTimeout();
  return {
    name,
    address: isHttp ? parseHttpAddress(entry, session.env) : parseStdioAddress(entry, session),
    description: entry.at("description").asOptionalText(),
    tools: entry.at("tools").asNames(),
    timeout: readTimeout("timeout") ?? DEFAULT_TIMEOUT_SECONDS,
    startupTimeout: readTimeout("startup_timeout") ?? DEFAULT_STARTUP_SECONDS,
    eager: entry.at("start").asChoice(["lazy", "eager"]) === "eager",
    attachImagePaths: entry.at("attach_image_paths").asBoolean(),
  };
}

function parseHttpAddress(entry: ConfigEntry, env: Env): ServerAddress {
  const urlEntry = entry.at("url");
  const url = expandVariables(urlEntry, env).trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw urlEntry.createError("must be an http or https URL.");
  }

  const { username, password } = new URL(url);
  if (username || password) throw urlEntry.createError("cannot hold a password: use headers.");

  const headersEntry = entry.at("headers");
  const headers = expandSection(headersEntry, env);
  for (const [name, value] of Object.entries(headers)) {
    if (/^[\w-]+$/.test(name) && !/[^ -~]/.test(value.trim())) continue;
    throw headersEntry.at(name).createError("must be one line of ASCII, under a header's name.");
  }
  return { kind: "http", url, headers, proxy: findProxyUnlessLocal(url, env) };
}

function parseStdioAddress(entry: ConfigEntry, { env, config, state }: LiveSession): ServerAddress {
  const expandWord = (item: ConfigEntry): string =>
    expandVariables(item, env).replace(/^~(?=\/|$)/, () => config.paths.home);

  const command = entry.at("command");
  const argv = [...command.asList(), ...entry.at("args").asList()].map(expandWord);
  const [program] = argv;
  if (!command.isSet || !program) throw entry.createError("needs a command or a url.");
  if (/^[^/\s]+\s/.test(program)) {
    throw command.createError("must be a program alone. List the rest in args.");
  }

  const folder = entry.at("cwd");
  const cwd = resolve(state.dir, folder.isSet ? expandWord(folder) : "");
  return { kind: "stdio", argv, cwd, env: expandSection(entry.at("env"), env) };
}

/** Returns the entry's text, with `${NAME}` and `${NAME:-default}` taken from the environment. */
function expandVariables(entry: ConfigEntry, env: Env): string {
  return entry.asText().replace(VARIABLE, (_, name: string, fallback?: string) => {
    const value = env[name];
    // As in a shell, the default also stands in for an empty value.
    if (!value && fallback !== undefined) return fallback;
    if (value !== undefined) return value;
    throw entry.createError(`uses the variable ${name}, which is not set where chi runs.`);
  });
}

function expandSection(section: ConfigEntry, env: Env): Record<string, string> {
  const values = section.asEntries().map(([name, entry]) => {
    const isBoolean = typeof entry.value === "boolean";
    return [name, isBoolean ? String(entry.value) : expandVariables(entry, env)];
  });
  return Object.fromEntries(values);
}
