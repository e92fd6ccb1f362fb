// chi logs a file's change as a unified diff, and an editor wants the text before and after.
import type { ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { parsePatch, type StructuredPatch } from "diff";
import { verbatimContent } from "./content.ts";

type Change = Pick<ToolCallUpdate, "locations"> & { content: ToolCallContent[] };

/**
 * Returns a diff for each changed stretch of the file, and where each is. What is not a whole
 * diff, such as one that was cut for its size, is returned as text.
 */
export function describeChange(diff: string, path: string): Change {
  const patch = parseWholeDiff(diff);
  if (!patch) return { content: [verbatimContent(diff, "diff")], locations: [{ path }] };

  const isNewFile = patch.oldFileName === "/dev/null";
  return {
    content: patch.hunks.map(({ lines }) => ({
      type: "diff",
      path,
      oldText: isNewFile ? null : joinSide(lines, "-"),
      newText: joinSide(lines, "+"),
    })),
    locations: patch.hunks.map(({ lines, newStart }) => {
      const firstChange = lines.findIndex((line) => !line.startsWith(" "));
      return { path, line: newStart + firstChange };
    }),
  };
}

function parseWholeDiff(diff: string): StructuredPatch | undefined {
  // A cut one ends with a remark in brackets.
  if (/\n\[[^\n]*\n?$/.test(diff)) return undefined;

  try {
    const [patch] = parsePatch(diff);
    return patch?.hunks.length ? patch : undefined;
  } catch {
    // Masking a secret of several lines leaves the counts wrong. The caller shows the text.
    return undefined;
  }
}

/** Returns a hunk's text before (`-`) or after (`+`) the change. */
function joinSide(lines: string[], sign: "-" | "+"): string {
  const kept = lines.map((line, index) => {
    if (line[0] !== " " && line[0] !== sign) return "";

    const lacksNewline = lines[index + 1]?.startsWith("\\");
    return lacksNewline ? line.slice(1) : `${line.slice(1)}\n`;
  });
  return kept.join("");
}
