// The rules for which tools a session has. They are pure, so that the server checks a new session
// by the same rules that its worker applies.
import { nameGlob } from "../../base/name-glob.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { getToolTier, type ToolTier } from "../../tools/built-in-tools.ts";
import type { Tool } from "../../tools/tool.ts";

/**
 * An `offered` tool is described in every request, a `findable` one only by `find_tools`, and a
 * `removed` one cannot be called.
 */
export type Availability = "offered" | "findable" | "removed";

/** As much of a tool as decides its availability. */
export type ToolName = Pick<Tool, "name" | "found" | "fromPlugin">;

/** Changes to a toolkit. Each pattern is a name, or the start of names followed by `*`. */
interface ToolkitLayer {
  add?: readonly string[];
  remove?: readonly string[];
  /** Removes the tools of every MCP server that none of these globs matches. */
  onlyServers?: readonly string[];
}

export interface Toolkit {
  name: string;
  description?: string;
  /** A tool that no layer names is offered if it has one of these tiers, and else is findable. */
  offeredTiers: readonly ToolTier[];
  /** A later layer overrides an earlier one. */
  layers: ToolkitLayer[];
  /** Globs for the only MCP servers that it may use. */
  groups?: readonly string[];
  /** Text for the system prompt. */
  prompt?: string;
}

const BUILT_IN_TOOLKITS: readonly Toolkit[] = [
  {
    name: "full",
    description: "all but the rare tools are offered",
    offeredTiers: ["core", "common"],
    layers: [],
  },
  {
    name: "lean",
    description: "few tools are offered, for small models",
    offeredTiers: ["core"],
    layers: [],
  },
  {
    name: "child",
    description: "lean, and can neither write memories nor delegate",
    offeredTiers: ["core"],
    layers: [{ add: ["send_note"], remove: ["memory_write", "delegate", "delegate_result"] }],
  },
];

/** Lists the built-in toolkits and those of the config. */
export function toolkitNames(config: Config): string[] {
  const builtIn = BUILT_IN_TOOLKITS.map(({ name }) => name);
  return [...new Set([...builtIn, ...Object.keys(config.toolkit.kits)])];
}

/** Says that a toolkit does not exist, and which ones do. */
export function formatUnknownToolkit(config: Config, name: string): string {
  const known = toolkitNames(config).join(", ");
  return `There is no toolkit named ${name}. The toolkits are: ${known}.`;
}

/**
 * Returns a toolkit with all that it inherits. One in the config that has a built-in's name builds
 * on that built-in. Throws `bad_config` for a missing toolkit or a cycle of bases.
 *
 * @param dependents The toolkits, being resolved, that build on this one.
 */
export function namedToolkit(
  config: Config,
  name: string,
  dependents: readonly string[] = [],
): Toolkit {
  const { kits } = config.toolkit;
  const builtIn = BUILT_IN_TOOLKITS.find((toolkit) => toolkit.name === name);
  const isCustom = Object.hasOwn(kits, name) && !dependents.includes(name);
  const custom = isCustom ? kits[name] : undefined;
  if (!custom) return builtIn ?? refuseUnresolved(config, name, dependents);

  const baseName = custom.base ?? builtIn?.name ?? "full";
  const base = namedToolkit(config, baseName, [...dependents, name]);
  return {
    name,
    description: custom.description,
    offeredTiers: base.offeredTiers,
    layers: [...base.layers, custom],
    groups: custom.groups ?? base.groups,
    prompt: custom.prompt ?? base.prompt,
  };
}

function refuseUnresolved(config: Config, name: string, dependents: readonly string[]): never {
  const cause = dependents.includes(name)
    ? `These toolkits are each other's base: ${[...dependents, name].join(", ")}.`
    : formatUnknownToolkit(config, name);
  const dependent = dependents.at(-1);
  const remedy = dependent ? `Mend toolkit.kits.${dependent}.base` : "Add it to toolkit.kits";
  throw new Refusal("bad_config", `${cause} ${remedy} in config.yml, or choose another toolkit.`);
}

/** Returns a session's toolkit, with the tools that the session itself adds and removes. */
export function resolveSessionToolkit(config: Config, setup: SessionSetup): Toolkit {
  const toolkit = namedToolkit(config, setup.toolkit ?? config.toolkit.default);

  // By name, so that they are offered under any toolkit, and even when `*` is removed.
  const clientTools = setup.client_tools?.map(({ name }) => name) ?? [];

  const layers = [
    ...toolkit.layers,
    { onlyServers: toolkit.groups },
    { add: [...clientTools, ...(setup.tools ?? [])], remove: setup.no_tools },
  ];
  return { ...toolkit, layers };
}

/** Returns the name that `find_tools` gives a tool, which for an MCP tool is `SERVER/TOOL`. */
export function getListedName({ name, found }: ToolName): string {
  return found ? `${found.group}/${found.name}` : name;
}

/** Whether a pattern matches the tool's own name, or its name under its group. */
export function matchesTool(pattern: string, tool: ToolName): boolean {
  const names = [tool.name, tool.found ? getListedName(tool) : `chi/${tool.name}`];
  if (!pattern.endsWith("*")) return names.includes(pattern);

  const prefix = pattern.slice(0, -1);
  return names.some((name) => name.startsWith(prefix));
}

/** Returns how the model gets at a tool under this toolkit. */
export function getAvailability(toolkit: Toolkit, tool: ToolName): Availability {
  const byTier = toolkit.offeredTiers.includes(getToolTier(tool)) ? "offered" : "findable";
  const byLayer = toolkit.layers.map((layer) => applyLayer(layer, tool)).findLast(Boolean);
  const availability = byLayer ?? byTier;

  // What a server lists can change at any time, so it never enters the prompt.
  return availability === "offered" && tool.found ? "findable" : availability;
}

/** Within a layer, a whole name beats one with a `*`, and then removing beats adding. */
function applyLayer(
  { add = [], remove = [], onlyServers }: ToolkitLayer,
  tool: ToolName,
): Availability | undefined {
  const server = tool.found?.group;
  if (server && onlyServers?.every((glob) => !nameGlob(glob).test(server))) return "removed";
  if (add.length === 0 && remove.length === 0) return undefined;

  for (const isWildcard of [false, true]) {
    const applies = (pattern: string): boolean =>
      pattern.endsWith("*") === isWildcard && matchesTool(pattern, tool);
    if (remove.some(applies)) return "removed";
    if (add.some(applies)) return "offered";
  }
  return undefined;
}
