// The only plugin code that every session runs. The rest is loaded if there are plugins or hooks.
import type { Config } from "../../config/schema.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { ProblemNotices } from "../extensions/problem-notices.ts";
import { listMcpCommands } from "../mcp/index.ts";
import { type FoundPlugins, findPlugins, listPluginNames } from "./find-plugins.ts";
import { syncCommands, syncPrompt } from "./log-sync.ts";
import type { PluginHost } from "./plugin-host.ts";

/** Runs the user's plugins, those that ship with chi, and the command hooks of the config. */
export function plugins(session: LiveSession): Feature {
  const config = session.config.latest();
  const found = findPlugins(session.config.paths);
  let host: PluginHost | undefined;
  let isPromptSynced = false;

  async function beforeTurn(run: TurnRun): Promise<void> {
    if (host) {
      await session.synced();
      run.signal.throwIfAborted();
      await host.beforeTurn(run);
    }
    if (isPromptSynced || !run.fresh) return;

    await syncPrompt(run, host?.getPromptSection(), host?.getTools() ?? []);
    isPromptSynced = true;
  }

  // Even with no plugins, the log may describe some that have since been removed.
  if (!hasAnythingToLoad(config, found)) {
    return { opened: () => syncCommands(session, listMcpCommands(session)), beforeTurn };
  }

  const notices = new ProblemNotices(session, "plugin_problem");
  return {
    needsOwnWorker: () => listPluginNames(found).some((name) => config.plugins[name] !== false),
    fold: (event) => notices.fold(event),
    async opened() {
      const { PluginHost } = await import("./plugin-host.ts");
      host = new PluginHost(session, notices, listMcpCommands(session));
      await host.open(found);
    },
    tools: () => host?.getTools().map(markAsFromPlugin) ?? [],
    commands: () => host?.getCommands().map(markAsFromPlugin) ?? [],
    promptSection: () => host?.getPromptSection(),
    awake: () => host?.hooks.mustStayAwake ?? false,
    close: () => host?.close(),
    beforeTurn,
    beforeStep: (run) => host?.hooks.beforeStep(run),
    afterReply: (run, reply) => host?.hooks.afterReply(run, reply),
    reviewAnswer: (run, _reply, ending) => host?.hooks.reviewAnswer(run, ending),
    reviewCall: (run, call) => host?.hooks.reviewCall(run, call),
    afterTool: (run, call, result) => host?.hooks.afterTool(run, call, result),
  };
}

function hasAnythingToLoad({ hooks, plugins, bundles }: Config, found: FoundPlugins): boolean {
  // `bundles.mcp` is where the gem lists MCP servers, and names no plugin.
  const bundleNames = Object.keys(bundles).filter((name) => name !== "mcp");
  const configured = [...Object.keys(hooks), ...Object.keys(plugins), ...bundleNames];
  return configured.length > 0 || listPluginNames(found).length > 0 || found.error !== undefined;
}

function markAsFromPlugin<T extends object>(toolOrCommand: T): T & { fromPlugin: true } {
  return Object.assign(toolOrCommand, { fromPlugin: true as const });
}
