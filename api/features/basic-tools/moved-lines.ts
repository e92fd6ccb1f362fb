import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { ToolCall } from "../../contract/messages.ts";
import type { Feature } from "../../engine/feature.ts";
import { editedLines } from "../../tools/edit.ts";

/** Two names may be one file, as a CLAUDE.md that links to AGENTS.md is. */
function sameFile(dir: string, one: string, other: string): boolean {
  const [first, second] = [resolve(dir, one), resolve(dir, other)];
  return (
    first === second ||
    (existsSync(first) && existsSync(second) && realpathSync(first) === realpathSync(second))
  );
}

/** The first line of the file `name` whose number a diff may have changed. */
function movedFrom(diff: string, name: string, dir: string): number | undefined {
  const [, header = "", ...lines] = diff.split("\n");
  if (!sameFile(dir, header.replace(/^\+\+\+ (b\/)?/, ""), name)) return undefined;
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  if (count("+") === count("-") && count("[") === 0) return undefined;
  const context = lines.findIndex((line) => /^[+-]/.test(line)) - 1;
  return Number(/\d+/.exec(lines[0] ?? "")?.[0] ?? 1) + context;
}

/**
 * Refuses an edit by line numbers below an edit of the same reply that added or removed lines. The model may have
 * counted them before that edit or after it, and the wrong guess would replace other lines without a word.
 */
export function movedLines(): Feature {
  let latest: ToolCall | undefined;
  let edits: Array<{ diff: string; call: ToolCall | undefined }> = [];
  return {
    fold(event) {
      if (event.type === "message.added" && event.message.role === "assistant") edits = [];
      else if (event.type === "tool.started") latest = event.call;
      else if (
        event.type === "tool.finished" &&
        event.message.diff &&
        event.message.tool_name !== "write"
      ) {
        edits.push({ diff: event.message.diff, call: latest });
      }
    },
    reviewCall({ session }, call) {
      if (call.name !== "edit" || edits.length === 0) return undefined;
      const { workspace } = session;
      const edited = editedLines(call.arguments, workspace);
      if (!edited) return undefined;
      const moved = edits.some((earlier) => {
        const from = movedFrom(earlier.diff, edited.name, workspace.dir);
        // Among equal lines, such as closing braces, a diff puts the change further down than the edit did.
        const last = editedLines(earlier.call?.arguments ?? {}, workspace)?.last ?? Infinity;
        return from !== undefined && Math.min(from, last + 1) <= edited.last;
      });
      if (!moved) return undefined;
      const reason =
        "an earlier edit of this step moved those lines. Read them again, or use old_text";
      return { deny: { rule: "moved-lines", reason } };
    },
  };
}
