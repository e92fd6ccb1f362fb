// How the model learns of tools: the prompt describes a few, and `find_tools` the rest.
import * as z from "zod";
import type { LiveSession } from "../../engine/feature.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import { listServerNames } from "../mcp/server-names.ts";
import { rank } from "./rank.ts";
import { groupTools, loadTools } from "./session-tools.ts";
import { getAvailability, getListedName, type Toolkit } from "./toolkit.ts";

const FIND_TOOLS = "find_tools";
const MAX_RESULTS = 5;
const MAX_NAMES_IN_PROMPT = 30;

const parameters = z.object({ query: z.string().optional(), group: z.string().optional() });

/** Creates `find_tools`, which searches the session's findable tools by keyword. */
export function createFindTools(session: LiveSession): Tool {
  return defineTool({
    name: FIND_TOOLS,
    description: "Search for more tools by keyword; an empty query lists them.",
    parameters,
    resumable: true,
    async run({ query = "", group }, { signal }) {
      const failures = await loadTools(session, signal);
      return { text: [search(session, query, group), ...failures].join("\n\n") };
    },
  });
}

/** Returns the tools that the prompt describes. Among them, `find_tools` names the others. */
export function getOfferedTools(session: LiveSession, toolkit: Toolkit, tools: Tool[]): Tool[] {
  const offered = tools.filter((tool) => getAvailability(toolkit, tool) === "offered");
  const findable = tools.filter((tool) => getAvailability(toolkit, tool) === "findable");
  const servers = listServerNames(session).filter((group) => {
    const anyToolOfServer = { name: "", found: { group, name: "" } };
    return getAvailability(toolkit, anyToolOfServer) !== "removed";
  });

  const names = listFindableNames(findable, servers);
  return offered.map((tool) => (tool.name === FIND_TOOLS ? addToDescription(tool, names) : tool));
}

/** Describes a tool to the model in text, for one that is not in the prompt. */
export function describeTool(tool: Tool): string {
  const { description, parameters: schema } = tool.spec();
  return `${getListedName(tool)}: ${description}\nargs: ${JSON.stringify(schema)}`;
}

/** A server's tools go by the server's name, since listing them would start it. */
function listFindableNames(findable: Tool[], servers: string[]): string[] {
  const groups = new Set([...servers, ...findable.flatMap(({ found }) => found?.group ?? [])]);
  const ungrouped = findable.filter((tool) => !tool.found).map(({ name }) => name);
  const names = [...[...groups].map((group) => `${group}/*`), ...ungrouped];

  if (names.length <= MAX_NAMES_IN_PROMPT) return names;
  return [...names.slice(0, MAX_NAMES_IN_PROMPT), "and more"];
}

function addToDescription(tool: Tool, names: string[]): Tool {
  if (names.length === 0) return tool;

  const spec = tool.spec();
  const description = `${spec.description} It has: ${names.join(", ")}.`;
  return { ...tool, spec: () => ({ ...spec, description }) };
}

function search(session: LiveSession, query: string, group: string | undefined): string {
  const { findable } = groupTools(session);
  if (findable.length === 0) return "There are no more tools than those you have.";

  const tools = group ? findable.filter((tool) => getGroup(tool) === group) : findable;
  if (tools.length === 0) {
    return `There is no group named ${group}. The tools are:\n${formatByGroup(findable)}`;
  }
  if (!query.trim()) return withInstructions(formatByGroup(tools), tools);

  const entries = tools.map((tool) => ({
    tool,
    name: getListedName(tool),
    description: tool.spec().description,
  }));
  const best = rank(query, entries)
    .slice(0, MAX_RESULTS)
    .map(({ tool }) => tool);
  if (best.length === 0) return `No tool matches. The tools are:\n${formatByGroup(tools)}`;

  const text = [...best.map(describeTool), "Run one with call_tool."].join("\n\n");
  return withInstructions(text, best);
}

/** Adds what the servers of these tools say about their use, once for each server. */
function withInstructions(text: string, tools: Tool[]): string {
  const notes = tools.flatMap(({ found }) =>
    found?.instructions ? `The server ${found.group} says:\n${found.instructions}` : [],
  );
  return [text, ...new Set(notes)].join("\n\n");
}

function getGroup(tool: Tool): string {
  return tool.found?.group ?? "chi";
}

function formatByGroup(tools: Tool[]): string {
  const lines = [...new Set(tools.map(getGroup))].map((group) => {
    const names = tools.filter((tool) => getGroup(tool) === group).map(getListedName);
    return `${group}: ${names.join(", ")}`;
  });
  return lines.join("\n");
}
