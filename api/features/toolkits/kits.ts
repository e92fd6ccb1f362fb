// Which tools a session has. Pure, so that the server checks a new session by the rules that its worker applies.

import { nameGlob } from "../../base/name-glob.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import { mcpServerNames } from "../../gem/config/bundles.ts";
import { getToolTier } from "../../tools/built-in-tools.ts";
import type { Tool } from "../../tools/tool.ts";

/** `offered` is described in every request, `findable` only by find_tools, and `removed` cannot be called. */
export type Reach = "offered" | "findable" | "removed";
export type ToolName = Pick<Tool, "name" | "found">;

/** Names, or the start of names and a `*`. */
interface Layer {
  add?: readonly string[];
  remove?: readonly string[];
}

export interface Toolkit {
  name: string;
  description?: string;
  /** What the tools that no layer names are. */
  start(name: string): Reach;
  /** A later one wins. */
  layers: Layer[];
  /** Globs of the only MCP servers that it reaches. */
  groups?: readonly string[];
  /** Added to the system prompt. */
  prompt?: string;
}

const lean = (name: string): Reach => (getToolTier(name) === "core" ? "offered" : "findable");

const BUILT_IN_KITS: ReadonlyMap<string, Omit<Toolkit, "name">> = new Map([
  [
    "full",
    {
      description: "all but the rare tools are offered",
      start: (name: string): Reach => (getToolTier(name) === "rare" ? "findable" : "offered"),
      layers: [],
    },
  ],
  ["lean", { description: "few tools are offered, for small models", start: lean, layers: [] }],
  [
    "child",
    {
      description: "lean, and can neither write memories nor delegate",
      start: lean,
      layers: [{ add: ["send_note"], remove: ["memory_write", "delegate", "delegate_result"] }],
    },
  ],
]);

export function toolkitNames(config: Config): string[] {
  return [...new Set([...BUILT_IN_KITS.keys(), ...Object.keys(config.toolkit.kits)])];
}

export function noSuchToolkit(config: Config, name: string): string {
  return `There is no toolkit named ${name}. The toolkits are: ${toolkitNames(config).join(", ")}.`;
}

/** A kit in the config that has a built-in's name builds on that one. `within` is the kits that build on this one. */
export function namedToolkit(
  config: Config,
  name: string,
  within: readonly string[] = [],
): Toolkit {
  const { kits } = config.toolkit;
  const custom = Object.hasOwn(kits, name) && !within.includes(name) ? kits[name] : undefined;
  if (custom) {
    const base = namedToolkit(config, custom.base ?? (BUILT_IN_KITS.has(name) ? name : "full"), [
      ...within,
      name,
    ]);
    const prompt = custom.prompt ?? base.prompt;
    const { description, groups = base.groups } = custom;
    return {
      name,
      description,
      start: base.start,
      layers: [...base.layers, custom],
      groups,
      prompt,
    };
  }
  const builtIn = BUILT_IN_KITS.get(name);
  if (builtIn) return { name, ...builtIn };
  const circle = `These toolkits are each other's base: ${[...within, name].join(", ")}.`;
  const wayOut =
    within.length > 0 ? `Mend toolkit.kits.${within.at(-1)}.base` : "Add it to toolkit.kits";
  throw new Refusal(
    "bad_config",
    `${within.includes(name) ? circle : noSuchToolkit(config, name)} ${wayOut} in config.yml, or choose another toolkit.`,
  );
}

export function sessionToolkit(config: Config, setup: SessionSetup): Toolkit {
  const kit = namedToolkit(config, setup.toolkit ?? config.toolkit.default);
  const unreached = mcpServerNames(config).filter((name) =>
    kit.groups?.every((glob) => !nameGlob(glob).test(name)),
  );
  const remove = unreached.map((server) => `${server}/*`);
  return {
    ...kit,
    layers: [...kit.layers, { remove }, { add: setup.tools, remove: setup.no_tools }],
  };
}

/** The name that find_tools gives. */
export function listedName({ name, found }: ToolName): string {
  return found ? `${found.group}/${found.name}` : name;
}

export function matches(pattern: string, tool: ToolName): boolean {
  const names = [tool.name, tool.found ? listedName(tool) : `chi/${tool.name}`];
  return names.some((name) =>
    pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
  );
}

/** Within a layer, a whole name beats one with a `*`, and then removing beats adding. */
function verdict({ add = [], remove = [] }: Layer, tool: ToolName): Reach | undefined {
  for (const wild of [false, true]) {
    const names = (pattern: string): boolean =>
      pattern.endsWith("*") === wild && matches(pattern, tool);
    if (remove.some(names)) return "removed";
    if (add.some(names)) return "offered";
  }
  return undefined;
}

export function reachOf(kit: Toolkit, tool: ToolName): Reach {
  const reach =
    kit.layers.map((layer) => verdict(layer, tool)).findLast(Boolean) ?? kit.start(tool.name);
  return reach === "offered" && tool.found ? "findable" : reach;
}
