/** A toolkit, as `toolkit.kits` defines one. */
interface Kit {
  base?: string;
  add: string[];
  remove: string[];
}

/** The toolkits that the gem and its coordinator bundle define, and chi does not. */
export const GEM_KITS: ReadonlyMap<string, Kit> = new Map([
  [
    "coordinator",
    { base: "lean", add: ["delegate", "delegate_result", "list_sessions"], remove: [] },
  ],
  ["coding", { base: "child", add: [], remove: [] }],
  ["review", { base: "lean", add: ["read", "memory_read"], remove: ["*"] }],
]);

/** Returns the config's toolkits, and those of the gem's that it names without defining them. */
export function withGemKits(section: {
  default: string;
  child: string;
  kits: Record<string, Kit>;
}): Record<string, Kit> {
  const bases = Object.values(section.kits).map((kit) => kit.base);
  const named = [section.default, section.child, ...bases];
  const gemKits = [...GEM_KITS].filter(([name]) => named.includes(name));
  return { ...Object.fromEntries(gemKits), ...section.kits };
}

/** Returns the names of the MCP servers in `mcpServers` and in the gem's `bundles.mcp.servers`. */
export function mcpServerNames(config: {
  mcpServers: Record<string, unknown>;
  bundles: Record<string, Record<string, unknown>>;
}): string[] {
  const gemServers = config.bundles.mcp?.servers;
  return Object.keys({ ...(gemServers instanceof Object && gemServers), ...config.mcpServers });
}
