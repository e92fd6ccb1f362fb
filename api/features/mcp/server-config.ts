import { resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { ConfigEntry } from "../plugins/config-entry.ts";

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

export type Address =
  | { argv: string[]; cwd: string; env: Record<string, string> }
  | { url: string; headers: Record<string, string> };

export interface ServerConfig {
  name: string;
  address: Address;
  description: string | undefined;
  /** Globs; undefined for all. */
  tools: string[] | undefined;
  timeout: number;
  startupTimeout: number;
  eager: boolean;
  attachImagePaths: boolean;
}

/** The entry's text, with `${NAME}` and `${NAME:-default}` taken from the environment. */
function expanded(entry: ConfigEntry, env: Env): string {
  return entry
    .text()
    .replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
      const value = env[name] || (fallback ?? env[name]);
      if (value === undefined)
        throw entry.mistake(`uses the variable ${name}, which is not set where chi runs.`);
      return value;
    });
}

function namedValues(section: ConfigEntry, env: Env): Record<string, string> {
  const textOf = (entry: ConfigEntry): string =>
    typeof entry.value === "boolean" ? String(entry.value) : expanded(entry, env);
  return Object.fromEntries(section.entries().map(([name, entry]) => [name, textOf(entry)]));
}

function httpAddress(entry: ConfigEntry, env: Env): Address {
  const url = expanded(entry.at("url"), env).trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw entry.at("url").mistake("must be an http or https URL.");
  if (new URL(url).username || new URL(url).password)
    throw entry.at("url").mistake("cannot hold a password: use headers.");
  const headers = namedValues(entry.at("headers"), env);
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w-]+$/.test(name) || /[^ -~]/.test(value.trim())) {
      throw entry
        .at("headers")
        .at(name)
        .mistake("must be one line of ASCII, under a header's name.");
    }
  }
  return { url, headers };
}

function stdioAddress(entry: ConfigEntry, { env, config, state }: LiveSession): Address {
  const word = (item: ConfigEntry): string =>
    expanded(item, env).replace(/^~(?=\/|$)/, () => config.paths.home);
  const argv = [...entry.at("command").items(), ...entry.at("args").items()].map(word);
  if (!entry.at("command").isSet || !argv[0]) throw entry.mistake("needs a command or a url.");
  if (/^[^/\s]+\s/.test(argv[0]))
    throw entry.at("command").mistake("must be a program alone. List the rest in args.");
  const cwd = resolve(state.dir, entry.at("cwd").isSet ? word(entry.at("cwd")) : "");
  return { argv, cwd, env: namedValues(entry.at("env"), env) };
}

function serverOf(
  name: string,
  entry: ConfigEntry,
  defaults: ConfigEntry,
  session: LiveSession,
): ServerConfig {
  const remote = entry.at("url").isSet;
  if (remote && entry.at("command").isSet)
    throw entry.mistake("needs a command or a url, not both.");
  entry.section([...(remote ? HTTP_KEYS : STDIO_KEYS), ...SHARED_KEYS]);
  entry.at("type").choice(remote ? ["http", "streamable-http"] : ["stdio"]);
  const seconds = (key: string): number | undefined =>
    entry.at(key).seconds() ?? defaults.at(key).seconds();
  return {
    name,
    address: remote ? httpAddress(entry, session.env) : stdioAddress(entry, session),
    description: entry.at("description").optionalText(),
    tools: entry.at("tools").names(),
    timeout: seconds("timeout") ?? 60,
    startupTimeout: seconds("startup_timeout") ?? 30,
    eager: entry.at("start").choice(["lazy", "eager"]) === "eager",
    attachImagePaths: entry.at("attach_image_paths").flag(),
  };
}

/** The servers of `mcpServers` and of the gem's `bundles.mcp`. One with a mistake is left out, and the rest work. */
export function readServers(session: LiveSession): { servers: ServerConfig[]; mistakes: string[] } {
  const { mcpServers, bundles } = session.config.latest();
  const gem = new ConfigEntry(session.config, ["bundles", "mcp"], bundles.mcp);
  const entries = new Map(new ConfigEntry(session.config, ["mcpServers"], mcpServers).entries());
  const servers: ServerConfig[] = [];
  const mistakes: string[] = [];
  const attempt = (read: () => unknown): void => {
    try {
      read();
    } catch (error) {
      mistakes.push(messageOf(error));
    }
  };
  attempt(() => gem.section(["servers", "timeout", "startup_timeout"]));
  attempt(() => {
    for (const [name, entry] of gem.at("servers").entries()) {
      if (entries.has(name))
        mistakes.push(`${entry.place} is not used, since mcpServers has the same name.`);
      else entries.set(name, entry);
    }
  });
  for (const [name, entry] of entries) {
    attempt(() => entry.at("disabled").flag() || servers.push(serverOf(name, entry, gem, session)));
  }
  return { servers, mistakes };
}
