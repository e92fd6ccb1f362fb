// The rules for a new session's `mcp_servers`.

import type { Env } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import type { ConfigSource } from "../config/source.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Sender } from "../contract/sender.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import { ConfigEntry } from "../features/extensions/config-entry.ts";
import { checkUrl, getReach } from "../features/mcp/reach.ts";
import { parseServer, type ServerConfig } from "../features/mcp/server-config.ts";
import { mayApprove } from "../session/permissions.ts";
import { readSessionServers, type SessionServers } from "../store/session-servers.ts";
import type { Store } from "../store/store.ts";
import { HostRefusedError } from "../workspace/sandbox/connect.ts";
import type { SessionOrigin } from "./session-origin.ts";

const SERVER_NAME = /^[^\p{C}/]{1,100}$/u;

interface Context {
  config: ConfigSource;
  env: Env;
  store: Store;
}

export interface ResolvedServers {
  /** What is stored beside the log. */
  servers?: SessionServers;
  /** What the log shows of them. */
  summary?: SessionSetup["mcp_servers"];
  warnings: string[];
}

/**
 * Returns a new session's own servers, or throws a `Refusal`. A fork or a chain keeps its parent's
 * unless it is given others. A delegate or an import has none.
 */
export async function resolveMcpServers(
  context: Context,
  origin: SessionOrigin,
  by: Sender | undefined,
  { dir, setup }: { dir: string; setup: SessionSetup },
): Promise<ResolvedServers> {
  const asked = "request" in origin ? origin.request.mcp_servers : undefined;
  if (asked) return checkAskedServers(context, asked, by, dir, setup);

  if (origin.kind === "fork" || origin.kind === "chain") {
    const servers = readSessionServers(context.store.sessionDir(origin.parent.id));
    return { servers, summary: origin.parent.setup.mcp_servers, warnings: [] };
  }

  if (origin.kind !== "import") return { warnings: [] };
  const names = Object.keys(origin.original.setup.mcp_servers ?? {}).join(", ");
  return { warnings: [`Its own MCP servers did not come with it: ${names}.`] };
}

async function checkAskedServers(
  { config, env }: Context,
  entries: Record<string, unknown>,
  by: Sender | undefined,
  dir: string,
  setup: SessionSetup,
): Promise<ResolvedServers> {
  const approved = by !== undefined && mayApprove(by);
  const reach = getReach(approved, setup);
  const summary: Array<[string, { type: string }]> = [];
  const warnings: string[] = [];

  for (const [name, value] of Object.entries(entries)) {
    const entry = new ConfigEntry(undefined, ["mcp_servers", name], value);
    const server = refuseIfInvalid(() => {
      if (!SERVER_NAME.test(name)) throw entry.createError("needs a short name with no slash.");
      return parseServer(name, entry, { dir, home: config.paths.home, env, expands: false });
    });
    if (!server) continue;

    const { address } = server;
    if (address.kind === "stdio" && !approved) {
      const detail = `${entry.location} has a command, which needs the scope approve.`;
      throw new Refusal("forbidden", `${detail} Give a url, or use a token with that scope.`);
    }

    if (address.kind === "http" && reach) {
      await checkUrl(address.url, reach, env).catch((error: unknown) => {
        const detail = `${entry.location}: ${messageOf(error)}`;
        if (error instanceof HostRefusedError) throw new Refusal("forbidden", detail);
        // A name that cannot be looked up now is judged when the session connects.
        warnings.push(detail);
      });
    }

    if (JSON.stringify(value).includes("${")) {
      warnings.push(`${entry.location} names a variable, which is not expanded. Give its value.`);
    }
    summary.push([name, { type: address.kind }]);
  }

  if (summary.length === 0) return { warnings };
  return { servers: { approved, entries }, summary: Object.fromEntries(summary), warnings };
}

function refuseIfInvalid(parse: () => ServerConfig | undefined): ServerConfig | undefined {
  try {
    return parse();
  } catch (error) {
    throw new Refusal("invalid_request", messageOf(error));
  }
}
