// The only plugin code that every session runs. It looks whether there is anything to load, and loads it as a part.
import type { SlashCommand } from "../../contract/sessions.ts";
import type { Feature, FeatureFactory, LiveSession } from "../../engine/feature.ts";
import { currentRequest } from "../../engine/generate.ts";
import { decideSend } from "../../session/send.ts";
import type { McpServers } from "../mcp/mcp-servers.ts";
import { findPlugins } from "./find-plugins.ts";
import { listCommands } from "./list-commands.ts";
import type { Plugins } from "./plugins.ts";
import { ProblemNotices } from "./problem-notices.ts";
import { refreshPrompt } from "./refresh-prompt.ts";

const hasKeys = (section: object): boolean => Object.keys(section).length > 0;

const MCP_COMMAND: SlashCommand = {
  name: "mcp",
  usage: "/mcp",
  summary: "Start the MCP servers, and list their tools",
};

function usesMcp(session: LiveSession): boolean {
  const { mcpServers, bundles } = session.config.latest();
  return hasKeys(mcpServers) || hasKeys(bundles.mcp ?? {});
}

function plugins(session: LiveSession): Feature {
  const { hooks, plugins: named, bundles } = session.config.latest();
  const found = findPlugins(session.config.paths);
  const configured =
    hasKeys(hooks) || hasKeys(named) || Object.keys(bundles).some((name) => name !== "mcp");
  const wanted =
    configured || found.files.length > 0 || found.bundles.length > 0 || found.damage !== undefined;
  const otherCommands = usesMcp(session) ? [MCP_COMMAND] : [];
  let loaded: Plugins | undefined;
  let promptChecked = false;
  // Also without plugins, since the log may still describe some that have been removed.
  const always: Feature = {
    opened: () => listCommands(session, otherCommands),
    async beforeTurn(run) {
      await loaded?.beforeTurn(run);
      if (promptChecked || !run.fresh) return;
      await refreshPrompt(run, loaded?.promptSection(), loaded?.tools() ?? []);
      promptChecked = true;
    },
  };
  if (!wanted) return always;

  const problems = new ProblemNotices(session, "plugin_problem");
  return {
    ...always,
    needsOwnWorker: () =>
      [...found.bundles.map(({ bundle }) => bundle), ...found.files.map(({ name }) => name)].some(
        (name) => named[name] !== false,
      ),
    fold: (event) => problems.fold(event),
    async opened() {
      const { Plugins } = await import("./plugins.ts");
      loaded = new Plugins({ session, currentRequest, decideSend }, problems, otherCommands);
      await loaded.open(found);
    },
    tools: () => loaded?.tools() ?? [],
    commands: () => loaded?.commands() ?? [],
    promptSection: () => loaded?.promptSection(),
    awake: () => loaded?.awake() ?? false,
    close: () => loaded?.close(),
    beforeStep: (run) => loaded?.turns.beforeStep(run),
    afterReply: (run, reply) => loaded?.turns.afterReply(run, reply),
    reviewAnswer: (run, _reply, ending) => loaded?.turns.reviewAnswer(run, ending),
    reviewCall: (run, call) => loaded?.turns.reviewCall(run, call),
    afterTool: (run, call, result) => loaded?.turns.afterTool(run, call, result),
  };
}

function mcp(session: LiveSession): Feature {
  if (!usesMcp(session)) return {};
  const problems = new ProblemNotices(session, "mcp_problem");
  let servers: McpServers | undefined;
  return {
    fold: (event) => problems.fold(event),
    async opened() {
      const { McpServers } = await import("../mcp/mcp-servers.ts");
      servers = new McpServers(session, problems);
    },
    promptSection: () => servers?.promptSection(),
    tools: () => servers?.tools() ?? [],
    commands: () => [
      {
        name: MCP_COMMAND.name,
        run: async ({ args, signal }) => servers?.check(args, signal) ?? "",
      },
    ],
    loadTools: async (signal) => servers?.loadTools(signal) ?? [],
    close: () => servers?.close(),
  };
}

export const PLUGIN_FEATURES: readonly FeatureFactory[] = [plugins, mcp];
