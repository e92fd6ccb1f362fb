import { editedLines } from "../../tools/edit.ts";
import type { Feature } from "../feature.ts";

/** The first line of the file `name` whose number a diff may have changed. */
function movedFrom(diff: string, name: string): number | undefined {
  const [, header, ...lines] = diff.split("\n");
  if (header !== `+++ b/${name}` && header !== `+++ ${name}`) return undefined;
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
  let diffs: string[] = [];
  return {
    fold(event) {
      if (event.type === "message.added" && event.message.role === "assistant") diffs = [];
      else if (event.type === "tool.finished" && event.message.diff && event.message.tool_name !== "write") {
        diffs.push(event.message.diff);
      }
    },
    reviewCall({ session }, call) {
      if (call.name !== "edit" || diffs.length === 0) return undefined;
      const edited = editedLines(call.arguments, { dir: session.state.dir, env: session.commandEnv() });
      if (!edited || !diffs.some((diff) => (movedFrom(diff, edited.name) ?? Infinity) <= edited.last)) return undefined;
      const reason = "an earlier edit of this step moved those lines. Read them again, or use old_text";
      return { deny: { rule: "moved-lines", reason } };
    },
  };
}
