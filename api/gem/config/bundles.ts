import type { Config } from "../../config/schema.ts";

type Kits = Config["toolkit"]["kits"];

/** The toolkits that the gem and its coordinator bundle define, and chi does not. */
export const GEM_KITS: ReadonlyMap<string, Kits[string]> = new Map([
  [
    "coordinator",
    { base: "lean", add: ["delegate", "delegate_result", "list_sessions"], remove: [] },
  ],
  ["coding", { base: "child", add: [], remove: [] }],
  ["review", { base: "lean", add: ["read", "memory_read"], remove: ["*"] }],
]);

/** The config's kits, and those of the gem's that it names without defining them. */
export function withGemKits({ kits, ...chosen }: Config["toolkit"]): Kits {
  const named = [chosen.default, chosen.child, ...Object.values(kits).map(({ base }) => base)];
  return { ...Object.fromEntries([...GEM_KITS].filter(([name]) => named.includes(name))), ...kits };
}

/** The names of the MCP servers in `mcpServers` and in the gem's `bundles.mcp.servers`. */
export function mcpServerNames({ mcpServers, bundles }: Config): string[] {
  const gem = bundles.mcp?.servers;
  return Object.keys({ ...(gem instanceof Object && gem), ...mcpServers });
}
