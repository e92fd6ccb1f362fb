// Creates a confined token, for the command line. Limits that could never work are refused now,
// rather than at the token's first use.
import { resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { ConfigSource } from "../../config/source.ts";
import { Refusal } from "../../contract/refusal.ts";
import { mcpServerNames } from "../../gem/config/bundles.ts";
import { type Confinement, Tokens } from "../../store/tokens.ts";
import { isWithin, resolveAllowedFolder } from "../../workspace/folder.ts";
import { parseHostPattern } from "../../workspace/sandbox/allowed-hosts.ts";
import { toRealPath } from "../../workspace/sandbox/create-policy.ts";

/** Returns the token. Relative folders start at the current one. */
export function createConfinedToken(env: Env, name: string, asked: Confinement): Promise<string> {
  const config = new ConfigSource(env);
  const dirs = asked.dirs.map((dir) => resolveAllowedFolder(config, resolve(dir)));

  for (const dir of dirs) checkNotHome(dir, config.paths.home);
  for (const host of asked.hosts) checkHost(host);
  for (const server of asked.mcp_servers) checkMcpServer(config, server);

  const tokens = new Tokens(config.paths.state);
  return tokens.createConfined(name, { ...asked, dirs: [...new Set(dirs)] });
}

/** A session may start in any folder below, and the sandbox shows it that folder whole. */
function checkNotHome(dir: string, home: string): void {
  if (!isWithin(toRealPath(home), dir)) return;

  throw new Refusal(
    "bad_dir",
    `${dir} holds the home folder, so the token could start a session in ~/.ssh and read it. ` +
      "Give --dir a project's own folder.",
  );
}

function checkHost(host: string): void {
  if (parseHostPattern(host)) return;

  const examples = "example.com, *.example.com or 127.0.0.1:8080";
  throw new Refusal("invalid_request", `"${host}" is not a host. Write one as ${examples}.`);
}

function checkMcpServer(config: ConfigSource, name: string): void {
  const known = mcpServerNames(config.get());
  if (known.includes(name)) return;

  const names = known.join(", ") || "none";
  throw new Refusal("invalid_request", `The config has no MCP server "${name}". It has: ${names}.`);
}
