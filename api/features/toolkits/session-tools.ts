// Questions about the tools of a live session.

import { messageOf } from "../../base/errors.ts";
import { findClosest } from "../../base/suggest.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";
import {
  type Availability,
  getAvailability,
  getListedName,
  resolveSessionToolkit,
  type Toolkit,
} from "./toolkit.ts";

/** Returns the session's toolkit, as the config defines it at present. */
export function getToolkit(session: LiveSession): Toolkit {
  return resolveSessionToolkit(session.config.latest(), session.state.setup);
}

/**
 * Groups the session's tools by how the model gets at them. Once a prompt is logged, that says
 * which are offered, whatever has changed since.
 */
export function groupTools(session: LiveSession): Record<Availability, Tool[]> {
  const toolkit = getToolkit(session);
  const namesInPrompt = session.conversation.prompt?.tools.map(({ name }) => name);

  const groups: Record<Availability, Tool[]> = { offered: [], findable: [], removed: [] };
  for (const tool of session.tools().values()) {
    const availability = getAvailability(toolkit, tool);
    if (availability === "removed" || !namesInPrompt) groups[availability].push(tool);
    else if (namesInPrompt.includes(tool.name)) groups.offered.push(tool);
    else groups.findable.push(tool);
  }
  return groups;
}

/** Finds a tool by its own name, as `chi/NAME`, or as `SERVER/TOOL`. */
export function findTool(session: LiveSession, name: string): Tool | undefined {
  const tools = session.tools();
  const byOwnName = tools.get(name.replace(/^chi\//, ""));
  return byOwnName ?? [...tools.values()].find((tool) => getListedName(tool) === name);
}

/** Has every feature complete its list of tools, which may start servers. Returns what failed. */
export async function loadTools(session: LiveSession, signal: AbortSignal): Promise<string[]> {
  const loads = session
    .featuresWith("loadTools")
    .map((feature) => feature.loadTools(signal).catch((error) => [messageOf(error)]));
  const failures = await Promise.all(loads);
  return failures.flat();
}

/** Says that a tool does not exist, and suggests one with a similar name. */
export function formatUnknownTool(session: LiveSession, name: string): string {
  const { offered, findable } = groupTools(session);
  const similar = findClosest(name, [...offered, ...findable].map(getListedName));
  const hint = similar ? ` Did you mean ${similar}?` : "";
  return `There is no tool named ${name.slice(0, 200)}.${hint}`;
}
