import type { Config } from "./schema.ts";

/** The names of the MCP servers in `mcpServers` and in the gem's `bundles.mcp.servers`. */
export function mcpServerNames({ mcpServers, bundles }: Config): string[] {
  const gem = bundles.mcp?.servers;
  return Object.keys({ ...(gem instanceof Object && gem), ...mcpServers });
}
