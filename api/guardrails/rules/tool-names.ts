import picomatch from "picomatch";
import { closest } from "../../base/suggest.ts";

/** The items of `a, b`. A comma in braces belongs to its glob. */
export function splitNames(list: string): string[] {
  return list.split(/,(?![^{]*\})/).map((name) => name.trim());
}

/** A tool's own name, given any that chi shows for it: `chi/NAME` is built in, and `SERVER/NAME` an MCP server's. */
function ownName(given: string): string {
  return given.replace(/([^{},!/]+|\{[^{}/]*\})\/([^{},]*)/g, (_, group: string, name: string) =>
    group.toLowerCase() === "chi" ? name : `mcp_${group}_${name}`.replace(/[./]/g, "_"),
  );
}

/** Whether a tool is among those that a rule or a hook names. `shell` is each one that runs a command. */
export function toolMatcher(
  names: readonly string[],
): (tool: string, runsCommand: boolean) => boolean {
  // An MCP server may itself be named chi.
  const ofChiServer = names
    .filter((name) => /^chi\//i.test(name))
    .map((name) => `mcp_chi_${ownName(name)}`);
  const matches = picomatch([...names.map(ownName), ...ofChiServer], { nocase: true });
  const shell = names.some((name) => name.toLowerCase() === "shell");
  return (tool, runsCommand) => (shell && runsCommand) || matches(tool);
}

/** A sentence for each name that is no tool's and looks like a slip. Others may be tools that this session lacks. */
export function toolSlips(names: readonly string[], tools: readonly string[]): string[] {
  const known = [...tools, "shell"];
  return names.map(ownName).flatMap((name) => {
    const stray =
      /^\w+$/.test(name) && !known.some((tool) => tool.toLowerCase() === name.toLowerCase());
    const meant = stray && closest(name, known);
    return meant ? `names ${name}, which is no tool here. Did you mean ${meant}?` : [];
  });
}
