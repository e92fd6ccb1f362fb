import { closest } from "../../base/suggest.ts";
import { messageOf } from "../../contract/refusal.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";
import { listedName, type Reach, reachOf, sessionToolkit, type Toolkit } from "./kits.ts";

export function toolkitOf(session: LiveSession): Toolkit {
  return sessionToolkit(session.config.latest(), session.state.setup);
}

/** Every tool and how the model reaches it now. The logged prompt says what is offered, whatever has changed since. */
export function toolsByReach(session: LiveSession): Record<Reach, Tool[]> {
  const kit = toolkitOf(session);
  const described = session.conversation.prompt?.tools.map(({ name }) => name);
  const sorted: Record<Reach, Tool[]> = { offered: [], findable: [], removed: [] };
  for (const tool of session.tools().values()) {
    const reach = reachOf(kit, tool);
    if (reach === "removed" || !described) sorted[reach].push(tool);
    else sorted[described.includes(tool.name) ? "offered" : "findable"].push(tool);
  }
  return sorted;
}

/** By its own name, as `group/name`, or as `chi/name`. */
export function toolNamed(session: LiveSession, name: string): Tool | undefined {
  const tools = session.tools();
  return (
    tools.get(name.replace(/^chi\//, "")) ??
    [...tools.values()].find((tool) => listedName(tool) === name)
  );
}

/** Returns what went wrong. */
export async function loadTools(session: LiveSession, signal: AbortSignal): Promise<string[]> {
  const loads = session.features.map((feature) =>
    feature.loadTools?.(signal).catch((error) => [messageOf(error)]),
  );
  return (await Promise.all(loads)).flatMap((faults) => faults ?? []);
}

export function noSuchTool(session: LiveSession, name: string): string {
  const { offered, findable } = toolsByReach(session);
  const meant = closest(name, [...offered, ...findable].map(listedName));
  return `There is no tool named ${name.slice(0, 200)}.${meant ? ` Did you mean ${meant}?` : ""}`;
}
