import type { SessionSetup } from "../contract/sessions.ts";
import type { Config } from "./schema.ts";

/** Returns the config as a session may know it. A confined token's has only its own MCP servers. */
export function limitConfig(config: Config, { token_limits }: SessionSetup): Config {
  if (!token_limits) return config;

  const keepNamed = (servers: unknown): Record<string, unknown> => {
    const entries = Object.entries(servers ?? {});
    return Object.fromEntries(entries.filter(([name]) => token_limits.mcp_servers.includes(name)));
  };

  const { mcp, ...bundles } = config.bundles;
  if (mcp) bundles.mcp = { ...mcp, servers: keepNamed(mcp.servers) };
  return { ...config, mcpServers: keepNamed(config.mcpServers), bundles };
}
