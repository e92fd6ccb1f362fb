import type { Config } from "../../config/schema.ts";
import { mcpServerNames } from "../../gem/config/bundles.ts";
import type { Tool } from "../../tools/tool.ts";
import { advertising } from "./find-tools.ts";
import { reachOf, type Toolkit } from "./kits.ts";

/** The tools that the prompt describes. */
export function offeredTools(config: Config, kit: Toolkit, tools: Tool[]): Tool[] {
  const findable = tools.filter((tool) => reachOf(kit, tool) === "findable");
  const servers = mcpServerNames(config).filter(
    (group) => reachOf(kit, { name: "", found: { group, name: "" } }) !== "removed",
  );
  return tools
    .filter((tool) => reachOf(kit, tool) === "offered")
    .map((tool) => (tool.name === "find_tools" ? advertising(tool, findable, servers) : tool));
}
