import picomatch from "picomatch";
import { messageOf } from "../../base/errors.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ProblemNotices } from "../extensions/problem-notices.ts";
import { McpServer } from "./mcp-server.ts";
import { mendArguments } from "./mend-arguments.ts";
import { readServers } from "./read-servers.ts";
import type { Listing } from "./tool-cache.ts";
import { toToolResult } from "./tool-result.ts";

const GLOB_OPTIONS = { dot: true, bash: true, nocase: true };

/** One session's MCP servers, as the config had them when the session woke. */
export class McpServers {
  private readonly servers: McpServer[];
  private readonly configErrors: string[];
  /** The tools that were made from each listing. */
  private readonly toolsByListing = new WeakMap<Listing, Tool[]>();

  /** Warns of mistakes in the config, and starts the servers that are `eager`. */
  constructor(
    session: LiveSession,
    private readonly notices: ProblemNotices,
  ) {
    const { configs, problems } = readServers(session);
    this.servers = [...configs.values()].map((config) => new McpServer(config, session));
    this.configErrors = problems;

    for (const problem of problems) notices.warn(problem);
    for (const server of this.servers.filter(({ config }) => config.eager)) {
      server.connect(session.released).catch((error) => notices.warn(messageOf(error)));
    }
  }

  /** Uses only what the config says, so that what a server lists never changes the prompt. */
  getPromptSection(): string | undefined {
    if (this.servers.length === 0) return undefined;

    const lines = this.servers.map(({ config: { name, description } }) => {
      return `- ${[name, description].filter(Boolean).join(": ")}`;
    });
    return `MCP servers, whose tools find_tools lists:\n${lines.join("\n")}`;
  }

  /** Returns the tools that are known so far. `loadTools` completes them. */
  getTools(): Tool[] {
    return this.servers.flatMap((server) => this.getServerTools(server));
  }

  /** Gets every server's tools, from the cache or by starting it. Returns what went wrong. */
  async loadTools(signal: AbortSignal): Promise<string[]> {
    const loads = await Promise.allSettled(this.servers.map((server) => server.loadTools(signal)));
    signal.throwIfAborted();

    const failures = loads
      .filter((load) => load.status === "rejected")
      .map(({ reason }) => messageOf(reason));
    for (const name of findDuplicateNames(this.getTools())) {
      failures.push(
        `Two MCP tools are named ${name}, and only the later is used. ` +
          "Rename a server, or narrow its tools.",
      );
    }

    for (const failure of failures) this.notices.warn(failure);
    return [...this.configErrors, ...failures];
  }

  /** Returns the output of /mcp. It starts each server, since cached tools prove nothing. */
  async reportStatus(signal: AbortSignal): Promise<string> {
    const reports = await Promise.all(this.servers.map((server) => this.probe(server, signal)));
    signal.throwIfAborted();

    return [...reports, ...this.configErrors].join("\n\n") || "No MCP server is enabled.";
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.close()));
  }

  private getServerTools(server: McpServer): Tool[] {
    const { listing, config } = server;
    if (!listing) return [];

    const known = this.toolsByListing.get(listing);
    if (known) return known;

    const isWanted = picomatch(config.tools ?? "*", GLOB_OPTIONS);
    const isDisabled = picomatch(config.disabledTools, GLOB_OPTIONS);
    const wanted = listing.tools.filter(({ name }) => isWanted(name) && !isDisabled(name));
    const tools = wanted.map((spec) => createTool(server, spec));
    this.toolsByListing.set(listing, tools);
    return tools;
  }

  private async probe(server: McpServer, signal: AbortSignal): Promise<string> {
    const { name } = server.config;
    try {
      await server.connect(signal);
    } catch (error) {
      return `${name}: failed\n${messageOf(error)}`;
    }

    const tools = this.getServerTools(server).map(({ found }) => found?.name);
    const count = tools.length === 1 ? "1 tool" : `${tools.length} tools`;
    const skipped = server.listing?.skipped?.join(", ");
    const lines = [tools.join(", "), skipped && `Tools that chi cannot use: ${skipped}`];
    return [`${name}: running, ${count}`, ...lines].filter(Boolean).join("\n");
  }
}

function createTool(server: McpServer, spec: ToolSpec): Tool {
  const { config } = server;
  const name = `mcp_${config.name}_${spec.name}`.replace(/[^\w-]/g, "_");

  return {
    name,
    found: { group: config.name, name: spec.name, instructions: server.listing?.instructions },
    spec: () => ({ ...spec, name }),
    // The server checks the arguments, and only it knows what a call touches.
    prepare: (args, context) => ({
      effects: {},
      async run() {
        const result = await server.call(
          spec,
          mendArguments(args, spec.parameters),
          context.signal,
        );
        return toToolResult(result, config, context);
      },
    }),
  };
}

function findDuplicateNames(tools: Tool[]): Set<string> {
  const names = tools.map(({ name }) => name);
  return new Set(names.filter((name, index) => names.indexOf(name) !== index));
}
