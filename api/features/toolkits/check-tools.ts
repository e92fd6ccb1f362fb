import { findClosest } from "../../base/suggest.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { mcpServerNames } from "../../gem/config/bundles.ts";
import { BUILT_IN_TOOLS } from "../../tools/built-in-tools.ts";
import {
  formatUnknownToolkit,
  matchesTool,
  type Toolkit,
  type ToolName,
  toolkitNames,
} from "./toolkit.ts";

/**
 * Refuses a toolkit or a tool that a new session cannot have. Only a worker knows the names of
 * plugins' tools, so where there are plugins, an unknown name is refused only if it looks like a
 * typo.
 */
export function checkTools(
  config: Config,
  asked: Pick<SessionSetup, "toolkit" | "tools" | "no_tools" | "client_tools">,
  hasPlugins: () => boolean,
): void {
  const { toolkit, tools = [], no_tools = [], client_tools } = asked;

  if (toolkit !== undefined && !toolkitNames(config).includes(toolkit)) {
    throw new Refusal("invalid_request", formatUnknownToolkit(config, toolkit));
  }

  const inBoth = tools.find((name) => no_tools.includes(name));
  if (inBoth !== undefined) {
    throw new Refusal("invalid_request", `${inBoth} is both added and removed. Choose one.`);
  }

  for (const pattern of [...tools, ...no_tools]) {
    if (matchesAnyTool(config, pattern, client_tools)) continue;

    const similar = findClosest(pattern, BUILT_IN_TOOLS);
    if (!similar && hasPlugins()) continue;

    const hint = similar ? `Did you mean ${similar}?` : `The tools are: ${listTools(config)}.`;
    const detail = `There is no tool named ${JSON.stringify(pattern)}. ${hint}`;
    throw new Refusal("invalid_request", detail);
  }
}

/** Returns the patterns that a toolkit adds or removes and that match none of a session's tools. */
export function findUnmatchedPatterns(
  config: Config,
  toolkit: Toolkit,
  tools: readonly ToolName[],
): string[] {
  const patterns = toolkit.layers.flatMap(({ add = [], remove = [] }) => [...add, ...remove]);
  return [...new Set(patterns)].filter((pattern) => !matchesAnyTool(config, pattern, tools));
}

function matchesAnyTool(config: Config, pattern: string, extra: readonly ToolName[] = []): boolean {
  // A server's tools are not known until it starts, so any name under a configured server counts.
  const servers = mcpServerNames(config);
  if (servers.some((server) => pattern.startsWith(`${server}/`))) return true;
  if (servers.length > 0 && pattern.startsWith("mcp_")) return true;

  const builtIn = BUILT_IN_TOOLS.map((name) => ({ name }));
  return [...builtIn, ...extra].some((tool) => matchesTool(pattern, tool));
}

function listTools(config: Config): string {
  const ofServers = mcpServerNames(config).map((server) => `${server}/NAME`);
  return [...BUILT_IN_TOOLS, ...ofServers].join(", ");
}
