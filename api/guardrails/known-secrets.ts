// The secrets that chi knows, which are masked in all that a session's tools and commands put out.
import { join } from "node:path";
import type { Env } from "../base/env.ts";
import { isObject } from "../base/json.ts";
import { type Secret, SecretMask } from "../base/secret-mask.ts";
import { oncePerTick } from "../base/this-tick.ts";
import { CachedFile } from "../config/cached-file.ts";
import type { Config } from "../config/schema.ts";
import type { ConfigSource } from "../config/source.ts";
import { Refusal } from "../contract/refusal.ts";
import { withoutSecrets } from "../models/secrets.ts";
import type { SessionState } from "../session/state.ts";
import { findSignInSecrets, getSignInsPath } from "../store/mcp-sign-ins.ts";
import { listSecretFiles } from "../store/secret-locations.ts";
import { readSessionServers } from "../store/session-servers.ts";

/** The name of a header or variable whose value is likely a secret. */
const SECRET_NAME = /key|token|secret|passw|auth|credential|cookie/i;
const NOT_SECRET = /^(command|cwd|description|tools)$|_(FILE|PATH|DIR)$/;
const AUTH_SCHEME = /^(Bearer|Basic|Token) +/i;
const VARIABLE = /\$\{(?:env:)?(\w+)/g;
const REMOTE_TOKEN = /\btoken["']?:\s*["']?([^\s"',}]+)/g;

/** All sessions of a worker share its config, and so its secrets. */
const BY_CONFIG = new WeakMap<ConfigSource, KnownSecrets>();

/** Masks the secrets of `env`, the config, chi's token files and a session's own MCP servers. */
export function getSecretMask(
  config: ConfigSource,
  env: Env,
  session?: { sessionDir: string; state: SessionState },
): SecretMask {
  const known = BY_CONFIG.get(config) ?? new KnownSecrets(config, env);
  BY_CONFIG.set(config, known);
  if (!session?.state.setup.mcp_servers) return known.getMask();

  const entries = readSessionServers(session.sessionDir)?.entries;
  return known.getMask().including(findServerSecrets(entries, ""));
}

class KnownSecrets {
  private readonly remotes: CachedFile<Secret[]>;
  private readonly signIns: CachedFile<Secret[]>;
  private readonly files = new Map<string, CachedFile<Secret[]>>();
  private last?: { sources: unknown[]; mask: SecretMask };
  readonly getMask = oncePerTick(() => this.findMask());

  constructor(
    private readonly config: ConfigSource,
    private readonly env: Env,
  ) {
    this.remotes = new CachedFile(join(config.paths.config, "remotes.yml"), findRemoteTokens);
    this.signIns = new CachedFile(getSignInsPath(config.paths.state), findSignInSecrets);
  }

  /** Costs a few stats, and makes a new mask only when a secret may have changed. */
  private findMask(): SecretMask {
    const config = this.config.latest();
    const secretFiles = listSecretFiles(this.config.paths.state).map((path) => this.getFile(path));

    // A file that chi cannot read holds no secret that chi knows.
    const inFiles = [this.remotes, this.signIns, ...secretFiles]
      .map((file) => file.result())
      .filter((result): result is Secret[] => !(result instanceof Refusal));

    const sources = [config, ...inFiles];
    if (this.last && isSameList(this.last.sources, sources)) return this.last.mask;

    const mask = new SecretMask([...findConfiguredSecrets(config, this.env), ...inFiles.flat()]);
    this.last = { sources, mask };
    return mask;
  }

  private getFile(path: string): CachedFile<Secret[]> {
    const file = this.files.get(path) ?? new CachedFile(path, findSecretLines);
    this.files.set(path, file);
    return file;
  }
}

function isSameList(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

function findConfiguredSecrets(config: Config, env: Env): Secret[] {
  const inherited = withoutSecrets(env, config);
  const withheld = Object.keys(env).filter((name) => !(name in inherited));
  const proxies = Object.keys(env).filter((name) => /^(https?|all)_proxy$/i.test(name));

  const secrets = [
    ...withheld.map((name) => ({ name, value: env[name] ?? "" })),
    ...proxies.map((name) => ({ name, value: /:([^:/@]+)@/.exec(env[name] ?? "")?.[1] ?? "" })),
    ...config.webhooks.map(({ secret = "" }) => ({ name: "webhook secret", value: secret })),
    ...config.webhooks.flatMap(({ headers }) => findInSection(headers, "", env)),
    ...findInSection([config.mcpServers, config.bundles, config.plugins], "", env),
  ];

  // Some of these name the file that holds a secret.
  return secrets
    .map(({ name, value }) => ({ name, value: value.trim() }))
    .filter(({ value }) => !/^(~?\/|https?:)/.test(value));
}

/** Finds the headers, variables and settings of servers and plugins that are named like secrets. */
function findInSection(value: unknown, key: string, env: Env): Secret[] {
  if (Array.isArray(value)) return value.flatMap((item) => findInSection(item, key, env));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([name, item]) => findInSection(item, name, env));
  }
  if (typeof value !== "string") return [];

  const variables = [...value.matchAll(VARIABLE)].map(([, name = ""]) => name);
  if (variables.length > 0) {
    return variables
      .filter((name) => SECRET_NAME.test(name) || SECRET_NAME.test(key))
      .map((name) => ({ name, value: env[name] ?? "" }));
  }

  // A secret has letters and digits and no spaces, but for a scheme such as `Bearer` before it.
  const word = value.replace(AUTH_SCHEME, "");
  const isSecret = SECRET_NAME.test(key) && /^\S+$/.test(word) && /\d/.test(word);
  return isSecret ? [{ name: key.replace(/[^\w-]/g, "_"), value: word }] : [];
}

/**
 * A session's readers may not see what its creator gave a server. So besides what is named like a
 * secret, this takes each word that looks like one, as in a URL's query or a program's arguments.
 */
function findServerSecrets(value: unknown, key: string): Secret[] {
  if (Array.isArray(value)) return value.flatMap((item) => findServerSecrets(item, key));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([name, item]) => findServerSecrets(item, name));
  }
  if (typeof value !== "string" || NOT_SECRET.test(key)) return [];

  const name = key.replace(/[^\w-]/g, "_");
  if (SECRET_NAME.test(key)) return [{ name, value: value.trim().replace(AUTH_SCHEME, "") }];
  if (/^~?\//.test(value)) return [];

  const words = value.split(/[^\w+~-]+/).filter((word) => /\d/.test(word));
  return words.map((word) => ({ name, value: word }));
}

function findRemoteTokens(text = ""): Secret[] {
  return [...text.matchAll(REMOTE_TOKEN)].map(([, value = ""]) => ({ name: "chi token", value }));
}

/** A token, or each line of a key in PEM. */
function findSecretLines(text = ""): Secret[] {
  const lines = text.split("\n").filter((line) => !/^\s*(#\s|-----)/.test(line));
  const words = lines.flatMap((line) => line.match(/[!#-&(-~]+/g) ?? []);

  const name = text.includes("-----BEGIN") ? "TLS key" : "chi token";
  return words.map((value) => ({ name, value }));
}
