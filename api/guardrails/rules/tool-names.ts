import picomatch from "picomatch";
import { findClosest } from "../../base/suggest.ts";

/** Splits `a, b` into its items. A comma in braces belongs to its glob. */
export function splitNames(list: string): string[] {
  return list.split(/,(?![^{]*\})/).map((name) => name.trim());
}

/** Turns a name that chi shows, `chi/NAME` or an MCP tool's `SERVER/NAME`, into the tool's own. */
function getInternalName(given: string): string {
  return given.replace(/([^{},!/]+|\{[^{}/]*\})\/([^{},]*)/g, (_, group: string, name: string) =>
    group.toLowerCase() === "chi" ? name : `mcp_${group}_${name}`.replace(/[./]/g, "_"),
  );
}

/**
 * Returns a test for the tools that a rule or a hook names. `shell` is each tool that runs a
 * command.
 */
export function toolMatcher(
  names: readonly string[],
): (tool: string, runsCommand: boolean) => boolean {
  // An MCP server may itself be named chi.
  const ofChiServer = names
    .filter((name) => /^chi\//i.test(name))
    .map((name) => `mcp_chi_${getInternalName(name)}`);
  const matches = picomatch([...names.map(getInternalName), ...ofChiServer], { nocase: true });
  const shell = names.some((name) => name.toLowerCase() === "shell");

  return (tool, runsCommand) => (shell && runsCommand) || matches(tool);
}

/**
 * Returns a warning for each name that is close to a tool's, but is none. A name that is close to
 * none may be a tool that this session lacks.
 */
export function findToolTypos(names: readonly string[], tools: readonly string[]): string[] {
  const known = [...tools, "shell"];

  return names.map(getInternalName).flatMap((name) => {
    const isGlob = !/^\w+$/.test(name);
    if (isGlob || known.some((tool) => tool.toLowerCase() === name.toLowerCase())) return [];

    const meant = findClosest(name, known);
    return meant ? `names ${name}, which is no tool here. Did you mean ${meant}?` : [];
  });
}
