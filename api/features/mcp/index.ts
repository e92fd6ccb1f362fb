// The only MCP code that every session runs. The rest is loaded if the config has servers.
import type { Config } from "../../config/schema.ts";
import type { SlashCommand } from "../../contract/sessions.ts";
import type { Command, Feature, LiveSession } from "../../engine/feature.ts";
import { ProblemNotices } from "../extensions/problem-notices.ts";
import type { McpServers } from "./mcp-servers.ts";

const MCP_COMMAND: SlashCommand = {
  name: "mcp",
  usage: "/mcp",
  summary: "Start the MCP servers, and list their tools",
};

/** Gives a session the tools of the MCP servers in the config, and the command /mcp. */
export function mcp(session: LiveSession): Feature {
  if (!usesMcp(session.config.latest())) return {};

  const notices = new ProblemNotices(session, "mcp_problem");
  let servers: McpServers | undefined;
  const command: Command = {
    name: MCP_COMMAND.name,
    async run({ args, signal }) {
      if (args) throw new Error("/mcp takes no arguments.");
      return servers?.reportStatus(signal) ?? "";
    },
  };

  return {
    fold: (event) => notices.fold(event),
    async opened() {
      const { McpServers } = await import("./mcp-servers.ts");
      servers = new McpServers(session, notices);
    },
    promptSection: () => servers?.getPromptSection(),
    tools: () => servers?.getTools() ?? [],
    commands: () => [command],
    loadTools: async (signal) => servers?.loadTools(signal) ?? [],
    close: () => servers?.close(),
  };
}

/** Lists the commands that this feature adds, which are none unless the config has servers. */
export function listMcpCommands(config: Config): SlashCommand[] {
  return usesMcp(config) ? [MCP_COMMAND] : [];
}

function usesMcp({ mcpServers, bundles }: Config): boolean {
  return Object.keys(mcpServers).length > 0 || Object.keys(bundles.mcp ?? {}).length > 0;
}
