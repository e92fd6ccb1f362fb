// How the plugins' share of a logged prompt is told from the rest. Changing these costs stored sessions their cache.
import type { ToolSpec } from "../../contract/messages.ts";

const OPEN = "<chi_plugins>\n";
const CLOSE = "\n</chi_plugins>";

export function markedSection(texts: string[]): string | undefined {
  return texts.length > 0 ? OPEN + texts.join("\n\n").replaceAll(CLOSE, "") + CLOSE : undefined;
}

export function sectionIn(system: string): string | undefined {
  const start = system.indexOf(`\n\n${OPEN}`);
  const end = start < 0 ? -1 : system.indexOf(CLOSE, start);
  return end < 0 ? undefined : system.slice(start + 2, end + CLOSE.length);
}

export const markedDescription = (description: string): string => `${description} (From a plugin.)`;
export const isPluginTool = (spec: ToolSpec): boolean =>
  spec.description.endsWith(markedDescription(""));
