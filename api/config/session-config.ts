import type { SessionSetup } from "../contract/sessions.ts";
import type { Config } from "./schema.ts";

type ServerChoice = Pick<SessionSetup, "token_limits"> & { mcp_servers?: Record<string, unknown> };

/**
 * Returns the config as a session may know it: with the session's own MCP servers, and without
 * those that its confined token does not name.
 */
export function limitConfig(config: Config, { token_limits, mcp_servers }: ServerChoice): Config {
  const limited = token_limits ? keepServers(config, token_limits.mcp_servers) : config;
  if (!mcp_servers) return limited;

  return { ...limited, mcpServers: { ...limited.mcpServers, ...mcp_servers } };
}

function keepServers(config: Config, names: string[]): Config {
  const keepNamed = (servers: unknown): Record<string, unknown> => {
    const entries = Object.entries(servers ?? {});
    return Object.fromEntries(entries.filter(([name]) => names.includes(name)));
  };

  const { mcp, ...bundles } = config.bundles;
  if (mcp) bundles.mcp = { ...mcp, servers: keepNamed(mcp.servers) };
  return { ...config, mcpServers: keepNamed(config.mcpServers), bundles };
}
