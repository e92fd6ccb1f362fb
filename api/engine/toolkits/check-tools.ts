import type { Config } from "../../config/schema.ts";
import { closest } from "../../config/suggest.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { BUILT_IN_TOOLS, matches, noSuchToolkit, toolkitNames } from "./kits.ts";

/**
 * Refuses a toolkit or a tool that a new session cannot have. Only its worker knows the names of a plugin's or an
 * MCP server's tools, so where there are any, an unknown name is refused only if it looks like a slip.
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
  if (both !== undefined) throw new Refusal("invalid_request", `${both} is both added and removed. Choose one.`);

  const servers = Object.keys(config.mcpServers);
  for (const pattern of [...tools, ...no_tools]) {
    if (BUILT_IN_TOOLS.some((name) => matches(pattern, { name }))) continue;
    if (servers.some((server) => pattern.startsWith(`${server}/`))) continue;
    const meant = closest(pattern, BUILT_IN_TOOLS);
    if (!meant && ((servers.length > 0 && !pattern.includes("/")) || hasPlugins())) continue;
    const known = [...BUILT_IN_TOOLS, ...servers.map((server) => `${server}/NAME`)].join(", ");
    const hint = meant ? `Did you mean ${meant}?` : `The tools are: ${known}.`;
    throw new Refusal("invalid_request", `There is no tool named ${JSON.stringify(pattern)}. ${hint}`);
  }
}
