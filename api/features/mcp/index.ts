// The only MCP code that every session runs. The rest is loaded if the session has servers.
import type { SlashCommand } from "../../contract/sessions.ts";
import type { Command, Feature, LiveSession } from "../../engine/feature.ts";
import { ProblemNotices } from "../extensions/problem-notices.ts";
import type { McpServers } from "./mcp-servers.ts";
import { listServerNames, listTrustedFiles } from "./server-names.ts";

const MCP_COMMAND: SlashCommand = {
  name: "mcp",
  usage: "/mcp",
  summary: "Start the MCP servers, and list their tools",
};

/** Gives a session the tools of its MCP servers, and the command /mcp. */
export function mcp(session: LiveSession): Feature {
  const notices = new ProblemNotices(session, "mcp_problem");
  let servers: McpServers | undefined;
  let lastTrusted: string | undefined;
  const command: Command = {
    name: MCP_COMMAND.name,
    async run({ args, signal }) {
      if (args) throw new Error("/mcp takes no arguments.");
      return servers?.reportStatus(signal) ?? "";
    },
  };

  async function setUp(): Promise<void> {
    lastTrusted = serializeTrustedServers(session);

    await servers?.close();
    servers = undefined;
    if (!usesMcp(session)) return;

    const { McpServers } = await import("./mcp-servers.ts");
    servers = new McpServers(session, notices);
  }

  /** Sets the servers up again when trust in a project's has been given or lost. */
  async function beforeTurn(): Promise<void> {
    if (serializeTrustedServers(session) === lastTrusted) return;

    await session.synced();
    await setUp();
  }

  return {
    fold: (event) => notices.fold(event),
    opened: setUp,
    beforeTurn,
    promptSection: () => servers?.getPromptSection(),
    tools: () => servers?.getTools() ?? [],
    commands: () => (servers ? [command] : []),
    loadTools: async (signal) => servers?.loadTools(signal) ?? [],
    close: () => servers?.close(),
  };
}

/** Lists the commands that this feature adds, which are none unless the session has servers. */
export function listMcpCommands(session: LiveSession): SlashCommand[] {
  return usesMcp(session) ? [MCP_COMMAND] : [];
}

function serializeTrustedServers(session: LiveSession): string {
  return JSON.stringify(listTrustedFiles(session));
}

function usesMcp(session: LiveSession): boolean {
  const gemKeys = Object.keys(session.config.latest().bundles.mcp ?? {});
  return listServerNames(session).length > 0 || gemKeys.length > 0;
}
