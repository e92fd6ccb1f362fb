import picomatch from "picomatch";
import { messageOf } from "../../base/errors.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ProblemNotices } from "../plugins/problem-notices.ts";
import { Server } from "./server.ts";
import { readServers } from "./server-config.ts";
import { toolResult } from "./tool-result.ts";

function toolOf(server: Server, spec: ToolSpec): Tool {
  const name = `mcp_${server.config.name}_${spec.name}`.replace(/[^\w-]/g, "_");
  return {
    name,
    found: { group: server.config.name, name: spec.name },
    spec: () => ({ ...spec, name }),
    // The server checks the arguments, and only it knows what a call touches.
    prepare: (args, context) => ({
      effects: {},
      run: async () =>
        toolResult(await server.call(spec.name, args, context.signal), server.config, context),
    }),
  };
}

/** One session's MCP servers, as the config had them when the session woke. */
export class McpServers {
  private readonly servers: Server[];
  private readonly mistakes: string[];
  private readonly made = new WeakMap<ToolSpec[], Tool[]>();

  constructor(
    session: LiveSession,
    private readonly notices: ProblemNotices,
  ) {
    const { servers, mistakes } = readServers(session);
    this.servers = servers.map((config) => new Server(config, session));
    this.mistakes = mistakes;
    for (const mistake of mistakes) notices.tell(mistake);
    for (const server of this.servers.filter(({ config }) => config.eager)) {
      server.connected(session.released).catch((error) => notices.tell(messageOf(error)));
    }
  }

  /** Only names from the config, so that what a server lists never changes the prompt. */
  promptSection(): string | undefined {
    const lines = this.servers.map(
      ({ config }) => `- ${[config.name, config.description].filter(Boolean).join(": ")}`,
    );
    return lines.length > 0
      ? `MCP servers, whose tools find_tools lists:\n${lines.join("\n")}`
      : undefined;
  }

  private toolsOf(server: Server): Tool[] {
    const { specs, config } = server;
    if (!specs) return [];
    let tools = this.made.get(specs);
    if (!tools) {
      const wanted = picomatch(config.tools ?? "*", { dot: true, bash: true, nocase: true });
      tools = specs.filter(({ name }) => wanted(name)).map((spec) => toolOf(server, spec));
      this.made.set(specs, tools);
    }
    return tools;
  }

  tools(): Tool[] {
    return this.servers.flatMap((server) => this.toolsOf(server));
  }

  async loadTools(signal: AbortSignal): Promise<string[]> {
    const outcomes = await Promise.allSettled(
      this.servers.map((server) => server.loadTools(signal)),
    );
    signal.throwIfAborted();
    const failures = outcomes.flatMap((outcome) =>
      outcome.status === "rejected" ? messageOf(outcome.reason) : [],
    );
    const names = this.tools().map(({ name }) => name);
    for (const name of new Set(names.filter((each, index) => names.indexOf(each) !== index))) {
      failures.push(
        `Two MCP tools are named ${name}, and only the later is used. Rename a server, or narrow its tools.`,
      );
    }
    for (const failure of failures) this.notices.tell(failure);
    return [...this.mistakes, ...failures];
  }

  /** The output of /mcp. It starts each server, since a kept list of tools does not show that it still can. */
  async check(args: string, signal: AbortSignal): Promise<string> {
    if (args) throw new Error("/mcp takes no arguments.");
    const states = await Promise.all(this.servers.map((server) => this.stateOf(server, signal)));
    signal.throwIfAborted();
    return [...states, ...this.mistakes].join("\n\n") || "No MCP server is enabled.";
  }

  private async stateOf(server: Server, signal: AbortSignal): Promise<string> {
    const { name } = server.config;
    try {
      await server.connected(signal);
    } catch (error) {
      return `${name}: failed\n${messageOf(error)}`;
    }
    const tools = this.toolsOf(server).map(({ found }) => found?.name);
    return `${name}: running, ${tools.length} ${tools.length === 1 ? "tool" : "tools"}\n${tools.join(", ")}`.trim();
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.close()));
  }
}
