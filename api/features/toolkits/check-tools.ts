import { closest } from "../../base/suggest.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { mcpServerNames } from "../../gem/config/bundles.ts";
import { BUILT_IN_TOOLS } from "../../tools/built-in-tools.ts";
import { matches, noSuchToolkit, type Toolkit, type ToolName, toolkitNames } from "./kits.ts";

/** An MCP server's tools are not known until it starts, so any name under a configured server counts. */
function isKnown(config: Config, pattern: string, plugged: readonly ToolName[] = []): boolean {
  const servers = mcpServerNames(config);
  if (servers.some((server) => pattern.startsWith(`${server}/`))) return true;
  if (servers.length > 0 && pattern.startsWith("mcp_")) return true;
  return [...BUILT_IN_TOOLS.map((name) => ({ name })), ...plugged].some((tool) =>
    matches(pattern, tool),
  );
}

/** What a kit adds or removes that is none of a session's tools. */
export function strayNames(config: Config, kit: Toolkit, tools: readonly ToolName[]): string[] {
  const named = new Set(kit.layers.flatMap(({ add = [], remove = [] }) => [...add, ...remove]));
  return [...named].filter((pattern) => !isKnown(config, pattern, tools));
}

/**
 * Refuses a toolkit or a tool that a new session cannot have. Only its worker knows the names of a plugin's tools,
 * so where there are plugins, an unknown name is refused only if it looks like a slip.
 */
export function checkTools(
  config: Config,
  asked: Pick<SessionSetup, "toolkit" | "tools" | "no_tools">,
  hasPlugins: () => boolean,
): void {
  const { toolkit, tools = [], no_tools = [] } = asked;
  if (toolkit !== undefined && !toolkitNames(config).includes(toolkit)) {
    throw new Refusal("invalid_request", noSuchToolkit(config, toolkit));
  }
  const both = tools.find((name) => no_tools.includes(name));
  if (both !== undefined)
    throw new Refusal("invalid_request", `${both} is both added and removed. Choose one.`);

  const servers = mcpServerNames(config);
  for (const pattern of [...tools, ...no_tools]) {
    if (isKnown(config, pattern)) continue;
    const meant = closest(pattern, BUILT_IN_TOOLS);
    if (!meant && hasPlugins()) continue;
    const known = [...BUILT_IN_TOOLS, ...servers.map((server) => `${server}/NAME`)].join(", ");
    const hint = meant ? `Did you mean ${meant}?` : `The tools are: ${known}.`;
    throw new Refusal(
      "invalid_request",
      `There is no tool named ${JSON.stringify(pattern)}. ${hint}`,
    );
  }
}
