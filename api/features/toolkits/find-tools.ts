import * as z from "zod";
import type { LiveSession } from "../../engine/feature.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import { listedName } from "./kits.ts";
import { rank } from "./rank.ts";
import { loadTools, toolsByReach } from "./session-tools.ts";

const HITS = 5;
const NAMES_IN_PROMPT = 30;

const parameters = z.object({ query: z.string().optional(), group: z.string().optional() });

const groupOf = (tool: Tool): string => tool.found?.group ?? "chi";

/** How a tool that is not in the prompt is shown to the model. */
export function describeTool(tool: Tool): string {
  const { description, parameters: schema } = tool.spec();
  return `${listedName(tool)}: ${description}\nargs: ${JSON.stringify(schema)}`;
}

function listing(tools: Tool[]): string {
  const namesIn = (group: string): string[] =>
    tools.filter((tool) => groupOf(tool) === group).map(listedName);
  return [...new Set(tools.map(groupOf))]
    .map((group) => `${group}: ${namesIn(group).join(", ")}`)
    .join("\n");
}

function search(session: LiveSession, query: string, group: string | undefined): string {
  const { findable } = toolsByReach(session);
  if (findable.length === 0) return "There are no more tools than those you have.";
  const tools = findable.filter((tool) => !group || groupOf(tool) === group);
  if (tools.length === 0)
    return `There is no group named ${group}. The tools are:\n${listing(findable)}`;
  if (!query.trim()) return listing(tools);
  const entries = tools.map((tool) => ({
    tool,
    name: listedName(tool),
    description: tool.spec().description,
  }));
  const hits = rank(query, entries).slice(0, HITS);
  if (hits.length === 0) return `No tool matches. The tools are:\n${listing(tools)}`;
  return [...hits.map(({ tool }) => describeTool(tool)), "Run one with call_tool."].join("\n\n");
}

export function findTools(session: LiveSession): Tool {
  return defineTool({
    name: "find_tools",
    description: "Search for more tools by keyword; an empty query lists them.",
    parameters,
    resumable: true,
    async run({ query = "", group }, { signal }) {
      const faults = await loadTools(session, signal);
      return { text: [search(session, query, group), ...faults].join("\n\n") };
    },
  });
}

/** find_tools, saying what there is to find. A server's tools go by its name, since listing them would start it. */
export function advertising(finder: Tool, findable: Tool[], servers: string[]): Tool {
  const own = findable.filter((tool) => !tool.found).map(({ name }) => name);
  const groups = new Set([...servers, ...findable.flatMap(({ found }) => found?.group ?? [])]);
  const all = [...[...groups].map((group) => `${group}/*`), ...own];
  const names = all.length > NAMES_IN_PROMPT ? [...all.slice(0, NAMES_IN_PROMPT), "and more"] : all;
  const spec = finder.spec();
  const description =
    names.length > 0 ? `${spec.description} It has: ${names.join(", ")}.` : spec.description;
  return { ...finder, spec: () => ({ ...spec, description }) };
}
